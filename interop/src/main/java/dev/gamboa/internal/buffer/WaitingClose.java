package dev.gamboa.internal.buffer;

import static java.util.Objects.requireNonNull;

import dev.gamboa.internal.order.Backlog;
import org.jspecify.annotations.Nullable;

/**
 * The close of memory that goes back to its owner, and so has to wait for the work on it. No caller
 * returns before that is done, and a close that failed can be tried again.
 */
final class WaitingClose {
  private @Nullable Backlog lastWork;
  private boolean done;

  /** Returns whether this call was the one that finished the close. */
  boolean close(CoreBuffer buffer, Runnable giveBack) {
    synchronized (this) {
      if (done) {
        return false;
      }
      if (lastWork == null) {
        lastWork = Backlog.behind(requireNonNull(buffer.markClosed()));
      }
      lastWork.awaitOver();
      giveBack.run();
      buffer.disposeParts(Backlog.NONE);
      done = true;
    }
    buffer.context().disposals.sweep(false);
    buffer.context().release();
    return true;
  }
}
