package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Releases that wait for queued work. They run in passing, on threads that are closing, waiting or
 * growing the pool anyway, so closing never has to block and no thread has to watch.
 *
 * <p>A release that fails is not the fault of the call in whose passing it happens, so it is
 * logged, not thrown.
 */
final class Disposals {
  /** It stays queued while it runs, so that {@link #drain} can wait for it. */
  private static final class Disposal {
    final Backlog after;
    final Runnable release;
    final AtomicBoolean claimed = new AtomicBoolean();
    final CompletableFuture<Boolean> over = new CompletableFuture<>();

    Disposal(Backlog after, Runnable release) {
      this.after = after;
      this.release = release;
    }
  }

  private final Context context;
  private final Queue<Disposal> waiting = new ConcurrentLinkedQueue<>();

  /** Releases that failed once. Only {@link #drain} tries them again. */
  private final Queue<Runnable> failed = new ConcurrentLinkedQueue<>();

  Disposals(Context context) {
    this.context = context;
  }

  /** Queues a release. Safe under any lock. */
  void add(Backlog after, Runnable release) {
    waiting.add(new Disposal(after, release));
  }

  /** Queues a release and runs whichever are due, asking the driver how far it has come. */
  void dispose(Backlog after, Runnable release) {
    add(after, release);
    sweep(true);
  }

  /** Leaves a release that has failed to the next {@link #drain}. */
  void retryLater(Runnable release) {
    failed.add(release);
  }

  /** Runs the releases that are due. */
  void sweep(boolean askDriver) {
    if (waiting.isEmpty()) {
      return;
    }
    for (Disposal disposal : waiting) {
      if (isDue(disposal, askDriver)) {
        runUnlessClaimed(disposal);
      }
    }
  }

  private static boolean isDue(Disposal disposal, boolean askDriver) {
    try {
      return askDriver ? disposal.after.poll() : disposal.after.isDone();
    } catch (DeviceException e) {
      // The stream's own next wait reports this; until then, assume that the work is running.
      return false;
    }
  }

  /** Waits for and runs every release that can be waited for, other threads' included. */
  void drain() {
    for (Disposal disposal : waiting) {
      if (disposal.after.awaitOver()) {
        runUnlessClaimed(disposal);
        var _ = disposal.over.join();
      }
    }
    for (Runnable release; (release = failed.poll()) != null; ) {
      DeviceException failure = attempt(release);
      if (failure != null) {
        Log.warn("A release failed again, and its object is leaked: " + failure.getMessage());
      }
    }
  }

  /** Drops what could only be released by waiting on a context that is no longer ours to use. */
  void forgetAbandoned() {
    waiting.removeIf(disposal -> disposal.after.isAbandoned());
  }

  private void runUnlessClaimed(Disposal disposal) {
    if (disposal.claimed.getAndSet(true)) {
      return;
    }
    DeviceException failure;
    try {
      failure = attempt(disposal.release);
      if (failure != null) {
        failed.add(disposal.release);
      }
    } finally {
      waiting.remove(disposal);
      disposal.over.complete(true);
    }
    if (failure != null) {
      Log.warn("A release failed; Device.trim() will try it again: " + failure.getMessage());
    }
  }

  private @Nullable DeviceException attempt(Runnable release) {
    try {
      Daemons.runBlocking(release);
    } catch (DeviceLostException e) {
      // Everything in a lost context is gone already.
      context.lose(e);
    } catch (DeviceException e) {
      return e;
    }
    return null;
  }
}
