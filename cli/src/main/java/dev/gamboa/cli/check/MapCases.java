package dev.gamboa.cli.check;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.offload.Mapping;
import dev.gamboa.offload.Offload;
import java.lang.foreign.MemorySegment;

/** The data environment. Memory that maps to itself shows a kernel's writes without a copy. */
final class MapCases {
  private MapCases() {}

  static void types(Trial trial) {
    MemorySegment in = trial.segment(1, 2, 3);
    MemorySegment out = trial.segment(0, 0, 0);
    trial.affine(Mapping.to(in), Mapping.from(out), 10, 1, 3);
    Expect.ints("the array mapped from", out, 11, 21, 31);

    trial.affine(Mapping.toFrom(out), Mapping.toFrom(out), 1, 1, 3);
    Expect.ints("the array mapped tofrom", out, 12, 22, 32);

    trial.affine(Mapping.to(out), Mapping.to(in), 1, 0, 3);
    Expect.ints("the array mapped to", in, trial.mapsByCopy() ? ints(1, 2, 3) : ints(12, 22, 32));

    trial.affine(Mapping.to(out), Mapping.alloc(in), 0, 7, 3);
    Expect.ints("the array mapped alloc", in, trial.mapsByCopy() ? ints(1, 2, 3) : ints(7, 7, 7));
  }

  static void heap(Trial trial) {
    trial.onlyInCopyMode("a Java array cannot be shared");
    // Both have address 0, so a table keyed by address would confuse them.
    MemorySegment first = MemorySegment.ofArray(ints(1, 2, 3));
    MemorySegment second = MemorySegment.ofArray(ints(4, 5, 6));
    try (var _ = trial.offload.data(Mapping.toFrom(first), Mapping.toFrom(second))) {
      trial.add(first, 10);
      trial.add(second, 100);
    }
    Expect.ints("the first array", first, 11, 12, 13);
    Expect.ints("the second array", second, 104, 105, 106);
  }

  static void counts(Trial trial) {
    trial.onlyIfMappedByCopy();
    Offload offload = trial.offload;
    MemorySegment values = trial.segment(1, 2);
    for (int i = 0; i < 3; i++) {
      offload.enterData(Mapping.to(values));
      trial.add(values, 10);
    }
    offload.exitData(Mapping.release(values));
    offload.exitData(Mapping.from(values));
    Expect.ints("the array at count 1", values, 1, 2);
    offload.exitData(Mapping.from(values));
    Expect.ints("the array at count 0", values, 31, 32);
    Expect.that(!offload.isPresent(values), "the array is present at count 0");

    offload.enterData(Mapping.to(values));
    offload.enterData(Mapping.to(values));
    offload.exitData(Mapping.delete(values));
    Expect.that(!offload.isPresent(values), "the array is present after delete");
  }

  static void always(Trial trial) {
    MemorySegment values = trial.segment(1, 2);
    try (var _ = trial.offload.data(Mapping.to(values))) {
      values.setAtIndex(JAVA_INT, 0, 5);
      trial.affine(Mapping.to(values).always(), Mapping.from(values).always(), 10, 0, 2);
      Expect.ints("the array inside its region", values, 50, 20);
    }
  }

  static void subrange(Trial trial) {
    MemorySegment values = trial.segment(1, 2, 3, 4, 5, 6);
    try (var _ = trial.offload.data(Mapping.toFrom(elements(values, 1, 4)))) {
      Expect.that(trial.offload.isPresent(elements(values, 2, 2)), "a sub-range is absent");
      trial.add(elements(values, 2, 2), 10);
      trial.add(elements(values, 3, 0), 100);
    }
    Expect.ints("the array", values, 1, 2, 13, 14, 5, 6);
  }

  static void update(Trial trial) {
    MemorySegment values = trial.segment(1, 2, 3, 4);
    try (var _ = trial.offload.data(Mapping.to(values))) {
      values.setAtIndex(JAVA_INT, 1, 50);
      trial.offload.updateTo(elements(values, 1, 1));
      trial.add(values, 10);
      trial.offload.updateFrom(elements(values, 1, 2));
      Expect.ints(
          "the updated array",
          values,
          trial.mapsByCopy() ? ints(1, 60, 13, 4) : ints(11, 60, 13, 14));
    }
  }

  static void rollback(Trial trial) {
    trial.onlyIfMappedByCopy();
    Offload offload = trial.offload;
    MemorySegment values = trial.segment(1, 2, 3, 4);
    MemorySegment other = trial.segment(5, 6);
    MemorySegment head = elements(values, 0, 2);
    try (var _ = offload.data(Mapping.to(head))) {
      Expect.refusal(
          "a partial overlap",
          IllegalArgumentException.class,
          () ->
              offload.enterData(
                  Mapping.to(other), Mapping.to(head), Mapping.to(elements(values, 1, 2))));
      Expect.refusal(
          "an absent array mapped present",
          IllegalStateException.class,
          () -> offload.enterData(Mapping.to(head), Mapping.to(other).present()));
    }
    Expect.that(
        !offload.isPresent(head) && !offload.isPresent(other), "a failed construct left a count");
  }

  private static MemorySegment elements(MemorySegment ints, long first, long count) {
    return ints.asSlice(first * Integer.BYTES, count * Integer.BYTES);
  }

  private static int[] ints(int... values) {
    return values;
  }
}
