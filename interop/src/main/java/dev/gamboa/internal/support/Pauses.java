package dev.gamboa.internal.support;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for something that nobody signals. */
public final class Pauses {
  private static final long SHORTEST_NANOS = 20_000;
  private static final long LONGEST_NANOS = 1_000_000;

  private Pauses() {}

  /** Pauses for an eighth of the time already waited between checks. An interrupt stays pending. */
  public static void until(BooleanSupplier condition) {
    boolean interrupted = false;
    try {
      for (long start = System.nanoTime(); !condition.getAsBoolean(); ) {
        long waited = System.nanoTime() - start;
        LockSupport.parkNanos(Math.clamp(waited / 8, SHORTEST_NANOS, LONGEST_NANOS));
        interrupted |= Thread.interrupted();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
