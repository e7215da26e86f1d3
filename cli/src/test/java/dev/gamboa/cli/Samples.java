package dev.gamboa.cli;

import java.util.Random;

/** Input, and its histogram computed apart from the code under test. */
final class Samples {
  private Samples() {}

  static byte[] randomBytes(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  static long[] countsOf(byte[] bytes) {
    long[] counts = new long[256];
    for (byte value : bytes) {
      counts[value & 0xFF]++;
    }
    return counts;
  }
}
