package dev.gamboa.internal.buffer;

import static java.util.Objects.requireNonNull;

import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.Timeline;
import java.util.concurrent.CompletableFuture;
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
    if (buffer.isHeldByThisThread()) {
      throw new IllegalStateException(
          "Cannot give memory back to its owner inside a call that uses it; close it afterwards");
    }
    synchronized (this) {
      if (done) {
        return false;
      }
      if (lastWork == null) {
        Timeline[] users = requireNonNull(buffer.markClosed());
        var notHeld = new CompletableFuture<Boolean>();
        buffer.whenNotHeld(() -> notHeld.complete(true));
        var _ = notHeld.join();
        lastWork = Backlog.behind(users);
      }
      lastWork.awaitOver();
      giveBack.run();
      buffer.releaseParts();
      done = true;
    }
    buffer.context().disposals.sweep(false);
    buffer.context().release();
    return true;
  }
}
