package dev.gamboa.cli;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Quantities as people read them, the same in every locale. */
final class Units {
  private static final List<String> BINARY = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Units() {}

  /** Returns the exact count, followed by a rounded size from 1 KiB up. */
  static String bytes(long count) {
    if (count < 1024) {
      return count + (count == 1 ? " byte" : " bytes");
    }
    int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(count)) / 10;
    double scaled = (double) count / (1L << (10 * power));
    return String.format(Locale.ROOT, "%d bytes (%.1f %s)", count, scaled, BINARY.get(power - 1));
  }

  static String throughput(long bytes, Duration time) {
    double nanos = (double) Math.max(1, time.toNanos());
    return String.format(Locale.ROOT, "%.2f GB/s (%.1f ms)", (double) bytes / nanos, nanos / 1e6);
  }
}
