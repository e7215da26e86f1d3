package dev.gamboa.cli.probe;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The data that probes send, and the comparison of what comes back. */
final class Bytes {
  static final int MIB = 1 << 20;

  private Bytes() {}

  static byte[] random(int length, long seed) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }

  static byte[] repeated(int length, byte value) {
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, value);
    return bytes;
  }

  static void write(DeviceStream stream, DeviceBuffer buffer, long offset, byte[] bytes) {
    stream.copy(MemorySegment.ofArray(bytes), buffer.slice(offset, bytes.length));
  }

  static void expect(
      String what, DeviceStream stream, DeviceBuffer buffer, long offset, byte[] expected) {
    byte[] actual = new byte[expected.length];
    stream.copy(buffer.slice(offset, actual.length), MemorySegment.ofArray(actual));
    int at = Arrays.mismatch(actual, expected);
    if (at >= 0) {
      throw new WrongResult(
          "after %s, byte %d is 0x%02x, not 0x%02x"
              .formatted(what, offset + at, actual[at], expected[at]));
    }
  }
}
