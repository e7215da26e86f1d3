package dev.gamboa.internal.backend;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A reentrant lock that costs one atomic instruction when uncontended, where {@link ReentrantLock}
 * costs two. On a launch, that is a fifth of all the time.
 *
 * <p>Unlocking is a plain store, so it can miss a thread that is just about to park. Contenders
 * therefore queue on an ordinary lock, and the first of them parks with a timeout.
 */
public final class QuickLock {
  private static final long MISSED_WAKEUP_NANOS = 200_000;
  private static final long LONGEST_PARK_NANOS = 50_000_000;
  private static final int SPINS = 64;
  private static final VarHandle OWNER;

  static {
    try {
      OWNER = MethodHandles.lookup().findVarHandle(QuickLock.class, "owner", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  /** A thread's id, which unlike a reference needs no GC barrier; 0 when free. */
  private volatile long owner;

  private int reentries;
  private final ReentrantLock contenders = new ReentrantLock();
  private volatile @Nullable Thread first;

  public boolean tryLock() {
    long self = Thread.currentThread().threadId();
    if (OWNER.compareAndSet(this, 0L, self)) {
      return true;
    }
    if (owner != self) {
      return false;
    }
    reentries++;
    return true;
  }

  public void lock() {
    if (!tryLock()) {
      contend();
    }
  }

  private void contend() {
    boolean interrupted = false;
    contenders.lock();
    try {
      for (int spin = 0; spin < SPINS && owner != 0; spin++) {
        Thread.onSpinWait();
      }
      first = Thread.currentThread();
      // Only the first park can have been missed; by the second, every unlock sees this thread.
      for (long nanos = MISSED_WAKEUP_NANOS; !tryLock(); nanos = LONGEST_PARK_NANOS) {
        LockSupport.parkNanos(this, nanos);
        interrupted |= Thread.interrupted();
      }
      first = null;
    } finally {
      contenders.unlock();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  public void unlock() {
    if (reentries > 0) {
      reentries--;
      return;
    }
    OWNER.setRelease(this, 0L);
    Thread waiting = first;
    if (waiting != null) {
      LockSupport.unpark(waiting);
    }
  }
}
