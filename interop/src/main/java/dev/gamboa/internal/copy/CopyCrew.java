package dev.gamboa.internal.copy;

import dev.gamboa.internal.support.Daemons;
import dev.gamboa.internal.support.Segments;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Copies host memory on several threads, allocating nothing. The caller always works too, and takes
 * whatever no helper does, so a copy never depends on one. The crew does one copy at a time; a
 * caller that finds it busy copies alone, as the memory bus is busy anyway.
 */
final class CopyCrew {
  /** One core copies slower than a GPU's bus; four outrun it. The hardware kit tries others. */
  private static final int HELPERS =
      Math.min(
              Integer.getInteger("gamboa.tune.copiers", 4),
              Runtime.getRuntime().availableProcessors())
          - 1;

  private static final long PIECE_BYTES = 256 << 10;

  /** Long enough to bridge the gap between two staging slots of one transfer. */
  private static final long SPIN_NANOS = 100_000;

  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final CopyCrew CREW = new CopyCrew();

  /** Used by the caller that has set {@link #busy}. */
  private final @Nullable Thread[] helpers = new Thread[HELPERS];

  private final AtomicBoolean busy = new AtomicBoolean();

  /** Setting this publishes the fields below, which are read only while a piece is claimed. */
  private final AtomicLong unclaimed = new AtomicLong();

  private final AtomicLong unfinished = new AtomicLong();
  private MemorySegment source = MemorySegment.NULL;
  private MemorySegment target = MemorySegment.NULL;
  private long sourceOffset;
  private long targetOffset;
  private long bytes;
  private long pieces;
  private volatile @Nullable Throwable failure;

  private CopyCrew() {}

  /** The calling thread must be allowed to access both segments, and both ranges must fit. */
  static void copy(
      MemorySegment source,
      long sourceOffset,
      MemorySegment target,
      long targetOffset,
      long bytes) {
    if (HELPERS == 0 || !CREW.busy.compareAndSet(false, true)) {
      Segments.copy(source, sourceOffset, target, targetOffset, bytes);
      return;
    }
    try {
      CREW.lead(source, sourceOffset, target, targetOffset, bytes);
    } finally {
      CREW.busy.set(false);
    }
  }

  private void lead(
      MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long length) {
    // A confined arena cannot close while its owner is in here, so helpers may go round its check.
    source = Segments.isConfined(from) ? Segments.ALL_MEMORY : from;
    sourceOffset = Segments.isConfined(from) ? from.address() + fromOffset : fromOffset;
    target = Segments.isConfined(to) ? Segments.ALL_MEMORY : to;
    targetOffset = Segments.isConfined(to) ? to.address() + toOffset : toOffset;
    bytes = length;
    pieces = Math.ceilDiv(length, PIECE_BYTES);
    unfinished.set(pieces);
    unclaimed.set(pieces);
    try {
      wakeHelpers();
    } finally {
      copyPieces();
      for (int spin = 0; unfinished.get() > 0; spin++) {
        pause(spin);
      }
      source = MemorySegment.NULL;
      target = MemorySegment.NULL;
    }
    Throwable thrown = failure;
    if (thrown != null) {
      failure = null;
      throw ExceptionUtils.<RuntimeException>rethrow(thrown);
    }
  }

  private static void pause(int spin) {
    if (spin < 2000) {
      Thread.onSpinWait();
    } else {
      LockSupport.parkNanos(10_000);
    }
  }

  private void wakeHelpers() {
    for (int i = 0; i < HELPERS; i++) {
      Thread helper = helpers[i];
      if (helper != null && helper.isAlive()) {
        LockSupport.unpark(helper);
      } else {
        helper = Daemons.threads("gamboa-copy-").newThread(this::help);
        helpers[i] = helper;
        helper.start();
      }
    }
  }

  private void help() {
    for (long lastWork = System.nanoTime(), idle = 0;
        idle < IDLE_NANOS;
        idle = System.nanoTime() - lastWork) {
      if (unclaimed.get() > 0) {
        copyPieces();
        lastWork = System.nanoTime();
      } else if (idle < SPIN_NANOS) {
        Thread.onSpinWait();
      } else {
        // Closing a shared arena under a copy interrupts the thread, which then could not park.
        var _ = Thread.interrupted();
        LockSupport.parkNanos(IDLE_NANOS - idle);
      }
    }
  }

  private void copyPieces() {
    for (long left; (left = unclaimed.get()) > 0; ) {
      if (unclaimed.compareAndSet(left, left - 1)) {
        long at = (pieces - left) * PIECE_BYTES;
        try {
          MemorySegment.copy(
              source,
              sourceOffset + at,
              target,
              targetOffset + at,
              Math.min(PIECE_BYTES, bytes - at));
          Segments.throwIfFaulted();
        } catch (RuntimeException | Error e) {
          failure = e;
        } finally {
          unfinished.decrementAndGet();
        }
      }
    }
  }
}
