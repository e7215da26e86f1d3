package dev.gamboa.internal.core;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The close of memory that goes back to its owner, and so has to wait for the work on it. No caller
 * returns before that is done, and a close that failed can be tried again.
 */
final class WaitingClose {
  private final ReentrantLock lock = new ReentrantLock();
  private @Nullable Backlog lastWork;
  private boolean done;

  /** Returns whether this call was the one that finished the close. */
  boolean close(CoreBuffer buffer, Runnable giveBack) {
    lock.lock();
    try {
      if (done) {
        return false;
      }
      if (lastWork == null) {
        lastWork = Backlog.behind(requireNonNull(buffer.seal()));
      }
      lastWork.awaitOver();
      giveBack.run();
      buffer.disposeParts(Backlog.NONE);
      done = true;
    } finally {
      lock.unlock();
    }
    buffer.context.disposals.sweep(false);
    buffer.context.release();
    return true;
  }
}
