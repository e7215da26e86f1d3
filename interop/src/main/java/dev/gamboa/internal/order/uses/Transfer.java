package dev.gamboa.internal.order.uses;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Work that a thread is in the middle of, with no position and no lock: an operation that blocks in
 * the driver, or the user's native call. A stream reuses its own, one for each such thread.
 */
public final class Transfer {
  /** Bound inside a native call, whose thread must not wait for one that waits for the call. */
  public static final ScopedValue<Boolean> IN_CALL = ScopedValue.newInstance();

  private static final AtomicLongFieldUpdater<Transfer> RUN =
      AtomicLongFieldUpdater.newUpdater(Transfer.class, "run");

  /** The thread whose native call this is. Its own work there does not wait for it. */
  public volatile @Nullable Thread caller;

  final Footprint footprint = new Footprint();
  final Progress stream;

  /** Which use of this is in progress, or 0. It is ended by a store, which a full stack allows. */
  public volatile long run;

  /** It may be in the list that other streams read, and so is rewritten only under that lock. */
  boolean listed;

  Transfer(Progress stream) {
    this.stream = stream;
  }

  /** Needs the stream's lock, which also publishes this. */
  void start(long number) {
    RUN.lazySet(this, number);
  }
}
