package dev.gamboa.cli.check;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Comparisons that end a case with a wrong result. */
final class Expect {
  private Expect() {}

  static void that(boolean holds, String otherwise) {
    if (!holds) {
      throw new EarlyVerdict(Verdict.WRONG_RESULT, otherwise);
    }
  }

  static void equal(String what, Object actual, Object expected) {
    that(actual.equals(expected), what + " is " + actual + ", not " + expected);
  }

  static void ints(String what, MemorySegment actual, int... expected) {
    int[] values = actual.toArray(JAVA_INT);
    equal("the length of " + what, values.length, expected.length);
    int first = Arrays.mismatch(values, expected);
    if (first >= 0) {
      equal("element " + first + " of " + what, values[first], expected[first]);
    }
  }

  static void refusal(String what, Class<? extends RuntimeException> type, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      if (type.isInstance(e)) {
        return;
      }
      throw e;
    }
    that(false, what + " was accepted");
  }
}
