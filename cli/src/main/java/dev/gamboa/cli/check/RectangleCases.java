package dev.gamboa.cli.check;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.device.ArraySection;
import dev.gamboa.device.DeviceBuffer;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** Sends a box up to a buffer, across to another and down again, among arrays of two shapes. */
final class RectangleCases {
  private RectangleCases() {}

  static void twoDimensions(Trial trial) {
    roundTrip(
        trial,
        ArraySection.of(JAVA_INT, 5, 7).from(1, 2).size(3, 4),
        ArraySection.of(JAVA_INT, 6, 5).from(2, 1).size(3, 4));
  }

  static void threeDimensions(Trial trial) {
    roundTrip(
        trial,
        ArraySection.of(JAVA_INT, 4, 5, 7).from(1, 1, 2).size(2, 3, 4),
        ArraySection.of(JAVA_INT, 3, 6, 5).from(0, 2, 1).size(2, 3, 4));
  }

  private static void roundTrip(Trial trial, ArraySection one, ArraySection other) {
    int[] source = IntStream.rangeClosed(1, arrayLength(one)).toArray();
    int[] inOther = copied(source, one, other);
    int[] inOne = copied(inOther, other, one);

    DeviceBuffer first = trial.buffer(new int[inOther.length]);
    trial.stream.copy(MemorySegment.ofArray(source), one, first, other);
    Expect.ints("the upload", trial.read(first), inOther);

    DeviceBuffer second = trial.buffer(new int[inOne.length]);
    trial.stream.copy(first, other, second, one);
    Expect.ints("the copy between buffers", trial.read(second), inOne);

    MemorySegment back = MemorySegment.ofArray(new int[inOther.length]);
    trial.stream.copy(second, one, back, other);
    Expect.ints("the download", back, inOther);
  }

  /** Returns what a copy into an array of zeros gives. */
  private static int[] copied(int[] source, ArraySection from, ArraySection to) {
    int[] result = new int[arrayLength(to)];
    int[] reads = indices(from);
    int[] writes = indices(to);
    for (int i = 0; i < reads.length; i++) {
      result[writes[i]] = source[reads[i]];
    }
    return result;
  }

  private static int[] indices(ArraySection section) {
    IntStream indices = IntStream.of(0);
    for (int dimension = 0; dimension < section.dimensions(); dimension++) {
      int stride = (int) section.arrayLength(dimension);
      int start = (int) section.start(dimension);
      int end = start + (int) section.length(dimension);
      indices = indices.flatMap(outer -> IntStream.range(start, end).map(i -> outer * stride + i));
    }
    return indices.toArray();
  }

  private static int arrayLength(ArraySection section) {
    return IntStream.range(0, section.dimensions())
        .map(dimension -> (int) section.arrayLength(dimension))
        .reduce(1, Math::multiplyExact);
  }
}
