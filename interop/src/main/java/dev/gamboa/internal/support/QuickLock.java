package dev.gamboa.internal.support;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A lock that costs one atomic instruction when uncontended, where a monitor costs two. The targets
 * for pooled allocation and small copies need that. It is not reentrant.
 *
 * <p>A full stack can refuse the call that unlocks. So each {@code unlock()} is wrapped in a catch
 * of {@link StackOverflowError} that clears {@link #locked}, which takes no call.
 *
 * <p>Unlocking is a plain store, so it can miss a thread that is just about to park. Contenders
 * therefore queue on a monitor, and the first of them parks with a timeout.
 */
public final class QuickLock {
  private static final long MISSED_WAKEUP_NANOS = 200_000;
  private static final long LONGEST_PARK_NANOS = 50_000_000;
  private static final int SPINS = 64;

  private static final AtomicIntegerFieldUpdater<QuickLock> LOCKED =
      AtomicIntegerFieldUpdater.newUpdater(QuickLock.class, "locked");

  public volatile int locked;

  private volatile @Nullable Thread first;

  public boolean tryLock() {
    return LOCKED.compareAndSet(this, 0, 1);
  }

  /** If this throws, the lock is not held. */
  public void lock() {
    if (!tryLock()) {
      contend();
    }
  }

  private synchronized void contend() {
    for (int spin = 0; spin < SPINS && locked != 0; spin++) {
      Thread.onSpinWait();
    }
    first = Thread.currentThread();
    boolean interrupted = false;
    // Only the first park can have been missed; by the second, every unlock sees this thread.
    for (long nanos = MISSED_WAKEUP_NANOS; !tryLock(); nanos = LONGEST_PARK_NANOS) {
      LockSupport.parkNanos(this, nanos);
      interrupted |= Thread.interrupted();
    }
    first = null;
    if (interrupted) {
      try {
        Thread.currentThread().interrupt();
      } catch (StackOverflowError e) {
        locked = 0;
        throw e;
      }
    }
  }

  /** If this throws, the lock is still held. */
  public void unlock() {
    LOCKED.lazySet(this, 0);
    Thread waiting = first;
    if (waiting != null) {
      try {
        LockSupport.unpark(waiting);
      } catch (StackOverflowError e) {
        // Its timeout wakes it.
      }
    }
  }
}
