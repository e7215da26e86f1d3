package dev.gamboa.bench.report;

import dev.gamboa.bench.suite.Row;
import org.jspecify.annotations.Nullable;

/** How one row stands against one target. It has no value if it or its rival did not run. */
record Verdict(Target target, Row row, @Nullable Spread value) {
  String status() {
    if (value == null) {
      return "unmeasured";
    }
    return value.median() <= target.limit() ? "met" : "missed";
  }
}
