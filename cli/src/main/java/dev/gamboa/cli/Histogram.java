package dev.gamboa.cli;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** How often each byte value occurs. */
final class Histogram {
  static final int VALUES = 256;

  private final long[] counts = new long[VALUES];

  /** Counts bytes in plain Java. */
  void count(MemorySegment bytes) {
    for (long i = 0; i < bytes.byteSize(); i++) {
      counts[Byte.toUnsignedInt(bytes.get(JAVA_BYTE, i))]++;
    }
  }

  /** Adds a kernel's unsigned 32-bit counts. */
  void add(int[] partial) {
    for (int value = 0; value < VALUES; value++) {
      counts[value] += Integer.toUnsignedLong(partial[value]);
    }
  }

  long countOf(int value) {
    return counts[value];
  }

  long total() {
    return Arrays.stream(counts).sum();
  }

  /** Returns the values that occur, the commonest first. */
  List<Integer> byFrequency() {
    return IntStream.range(0, VALUES)
        .filter(value -> counts[value] > 0)
        .boxed()
        .sorted(Comparator.comparingLong(value -> -counts[value]))
        .toList();
  }

  /** Returns the lowest value whose counts differ, if any do. */
  OptionalInt firstDifference(Histogram other) {
    int value = Arrays.mismatch(counts, other.counts);
    return value < 0 ? OptionalInt.empty() : OptionalInt.of(value);
  }
}
