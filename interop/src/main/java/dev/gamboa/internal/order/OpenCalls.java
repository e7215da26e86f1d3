package dev.gamboa.internal.order;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** The user's calls that have one stream's handle, and that its close has to wait for. */
public final class OpenCalls {
  /** A thread is here once for each call that it is in. */
  private final List<Thread> callers = new ArrayList<>();

  private CompletableFuture<Boolean> over = new CompletableFuture<>();
  private boolean ending;

  OpenCalls() {}

  public <T extends @Nullable Object, X extends Throwable> T during(
      ScopedValue.CallableOp<? extends T, X> body) throws X {
    enter();
    try {
      return body.call();
    } finally {
      leave();
    }
  }

  public synchronized void enter() {
    if (ending && !callers.contains(Thread.currentThread())) {
      throw new IllegalStateException("The stream is closed");
    }
    callers.add(Thread.currentThread());
  }

  public synchronized void leave() {
    callers.remove(Thread.currentThread());
    if (ending && callers.isEmpty()) {
      over.complete(true);
    }
  }

  synchronized void resume() {
    ending = false;
    over = new CompletableFuture<>();
  }

  /** Refuses new calls, and waits for those in progress. */
  void end() {
    CompletableFuture<Boolean> last;
    synchronized (this) {
      last = over;
      Validate.validState(
          !callers.contains(Thread.currentThread()),
          "Cannot close a stream inside a call on it; close it afterwards");
      ending = true;
      if (callers.isEmpty()) {
        return;
      }
    }
    var _ = last.join();
  }
}
