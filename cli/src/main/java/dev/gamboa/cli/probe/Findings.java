package dev.gamboa.cli.probe;

import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.stream.Stream;

/** A probe's lines in the report. */
final class Findings {
  private Findings() {}

  static void print(String subject, Object finding) {
    System.out.println("  " + subject + ": " + finding);
  }

  static Duration timed(Runnable action) {
    long start = System.nanoTime();
    action.run();
    return Duration.ofNanos(System.nanoTime() - start);
  }

  static Duration fastest(int tries, Runnable action) {
    return Collections.min(Stream.generate(() -> timed(action)).limit(tries).toList());
  }

  static String millis(Duration time) {
    return String.format(Locale.ROOT, "%.2f ms", time.toNanos() / 1e6);
  }

  static String mebibytes(long bytes) {
    return bytes / Bytes.MIB + " MiB";
  }
}
