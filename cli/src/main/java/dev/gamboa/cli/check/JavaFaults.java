package dev.gamboa.cli.check;

import org.jspecify.annotations.Nullable;

/** The mistakes that the JVM finds by a signal and turns into exceptions. */
final class JavaFaults {
  // Volatile, so that the JIT can neither foresee a fault nor drop the operation.
  private static volatile int zero;
  private static volatile int @Nullable [] nothing;

  @SuppressWarnings("UnusedVariable")
  private static volatile int sink;

  private JavaFaults() {}

  static boolean divisionByZeroThrows() {
    try {
      sink = 7 / zero;
      return false;
    } catch (ArithmeticException expected) {
      return true;
    }
  }

  @SuppressWarnings("NullAway")
  static boolean nullAccessThrows() {
    try {
      sink = nothing.length;
      return false;
    } catch (NullPointerException expected) {
      return true;
    }
  }

  static boolean stackOverflowThrows() {
    try {
      sink = depth();
      return false;
    } catch (StackOverflowError expected) {
      return true;
    }
  }

  private static int depth() {
    return zero == 0 ? depth() + 1 : 0;
  }
}
