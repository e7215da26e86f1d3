package dev.gamboa.cli.check;

import org.jspecify.annotations.Nullable;

/** A verdict, and why; the detail of a correct one is null. */
record Outcome(Verdict verdict, @Nullable String detail) {
  static final Outcome CORRECT = new Outcome(Verdict.CORRECT, null);

  static Outcome failed(String detail) {
    return new Outcome(Verdict.FAILED, detail);
  }
}
