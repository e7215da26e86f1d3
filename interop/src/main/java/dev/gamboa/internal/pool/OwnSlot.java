package dev.gamboa.internal.pool;

import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.pool.StagingPool.Slot;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One timeline's way into the staging pool. It keeps a small slot, which most copies fit in. */
public final class OwnSlot {
  private final StagingPool pool;
  private final Timeline timeline;

  /** A thread that finds it set goes to the pool, so nobody waits here. */
  private final AtomicBoolean taken = new AtomicBoolean();

  private @Nullable Slot slot;
  private volatile boolean closed;

  OwnSlot(StagingPool pool, Timeline timeline) {
    this.pool = pool;
    this.timeline = timeline;
  }

  /** Does what {@link StagingPool#take} does. The slot has to come back by {@link #giveBack}. */
  public Slot take(long bytes, boolean mayWait) {
    if (bytes > StagingPool.SMALLEST_SLOT || closed || !taken.compareAndSet(false, true)) {
      return pool.take(timeline, bytes, mayWait);
    }
    Slot own = slot;
    if (own != null && own.reserve(timeline, bytes)) {
      return own;
    }
    try {
      slot = null;
      if (own != null) {
        own.giveBack();
      }
      own = pool.take(timeline, bytes, mayWait);
      slot = own;
      return own;
    } finally {
      taken.set(slot != null);
    }
  }

  public void giveBack(Slot used) {
    if (used == slot) {
      taken.setRelease(false);
    } else {
      used.giveBack();
    }
  }

  /** Returns the slot to the pool unless a thread has it, and tells whether that was for good. */
  boolean empty() {
    if (!taken.compareAndSet(false, true)) {
      return false;
    }
    Slot held = slot;
    boolean forGood = closed;
    slot = null;
    taken.set(false);
    if (held != null) {
      held.giveBack();
    }
    return forGood;
  }

  boolean close() {
    closed = true;
    return empty();
  }
}
