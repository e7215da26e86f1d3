package dev.gamboa.internal.order;

import dev.gamboa.internal.support.Pauses;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** The user's calls that have one stream's handle, and that its close has to wait for. */
public final class OpenCalls {
  private static final AtomicLongFieldUpdater<OpenCalls> FIRST =
      AtomicLongFieldUpdater.newUpdater(OpenCalls.class, "first");

  /** The id of one thread that is in a call, or 0. Mostly there is no other, and so no lock. */
  private volatile long first;

  /** A thread is here once for each further call that it is in. */
  private final List<Thread> others = new ArrayList<>();

  private volatile boolean ending;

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

  public void enter() {
    if (FIRST.compareAndSet(this, 0, Thread.currentThread().threadId())) {
      if (!ending) {
        return;
      }
      first = 0;
    }
    enterBesideOthers();
  }

  private synchronized void enterBesideOthers() {
    Validate.validState(!ending || isInCall(), "The stream is closed");
    others.add(Thread.currentThread());
  }

  /** A thread's calls nest, but only their number matters, so any of its entries may go. */
  public void leave() {
    if (first == Thread.currentThread().threadId()) {
      FIRST.lazySet(this, 0);
    } else {
      synchronized (this) {
        others.remove(Thread.currentThread());
      }
    }
  }

  private synchronized boolean isInCall() {
    return first == Thread.currentThread().threadId() || others.contains(Thread.currentThread());
  }

  private synchronized boolean isEmpty() {
    return first == 0 && others.isEmpty();
  }

  void resume() {
    ending = false;
  }

  /** Refuses new calls, and waits for those in progress. */
  void end() {
    Validate.validState(
        !isInCall(), "Cannot close a stream inside a call on it; close it afterwards");
    ending = true;
    Pauses.until(this::isEmpty);
  }
}
