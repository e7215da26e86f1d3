package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.backend.Undo;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Releases that wait for queued work. They run in passing, on threads that are closing, waiting or
 * growing the pool anyway, so no thread has to watch. Only a free that may wait for the whole
 * device goes to another thread, since it would hold the caller up behind unrelated streams.
 *
 * <p>A release that fails is not the fault of the call in whose passing it happens, so it is
 * logged, not thrown.
 */
final class Disposals {
  /** Past this many frees that wait for a busy device, the caller waits too. */
  private static final int MAX_HANDED_OFF = 256;

  private static final long CATCH_UP_NANOS = 20_000_000;
  private static final AtomicIntegerFieldUpdater<Disposals> COUNT =
      AtomicIntegerFieldUpdater.newUpdater(Disposals.class, "count");

  /** It stays queued while it runs, so that {@link #drain} can wait for it. */
  private static final class Disposal {
    final Backlog after;
    final Runnable release;
    final boolean frees;
    final AtomicBoolean claimed = new AtomicBoolean();
    final CompletableFuture<Boolean> over = new CompletableFuture<>();

    Disposal(Backlog after, Runnable release, boolean frees) {
      this.frees = frees;
      this.after = after;
      this.release = release;
    }

    boolean claim() {
      return !claimed.getAndSet(true);
    }
  }

  private final Context context;

  private final AtomicInteger handedOff = new AtomicInteger();
  private final Queue<Disposal> waiting = new ConcurrentLinkedQueue<>();

  /** The length of that queue, which every wait asks for, and which takes it several loads. */
  private volatile int count;

  /** Releases that failed once. Only {@link #drain} tries them again. */
  private final Queue<Runnable> failed = new ConcurrentLinkedQueue<>();

  Disposals(Context context) {
    this.context = context;
  }

  /** Queues the release of a stream, an event or a view. Safe under any lock. */
  void add(Backlog after, Runnable release) {
    enqueue(new Disposal(after, release, false));
  }

  /** Queues the release of memory or code. Safe under any lock. */
  void addFree(Backlog after, Runnable release) {
    enqueue(new Disposal(after, release, true));
  }

  private void enqueue(Disposal disposal) {
    COUNT.incrementAndGet(this);
    waiting.add(disposal);
  }

  private void dequeue(Disposal disposal) {
    if (waiting.remove(disposal)) {
      COUNT.decrementAndGet(this);
    }
  }

  /** Queues a free and runs whatever is due, asking the driver how far it has come. */
  void dispose(Backlog after, Runnable release) {
    addFree(after, release);
    sweep(true);
  }

  /** Leaves a release that has failed to the next {@link #drain}. */
  void retryLater(Runnable release) {
    failed.add(release);
  }

  /** Runs the releases that are due. */
  void sweep(boolean askDriver) {
    if (count == 0) {
      return;
    }
    for (Disposal disposal : waiting) {
      if (isDue(disposal, askDriver) && disposal.claim() && !handOff(disposal)) {
        run(disposal);
      }
    }
  }

  private boolean handOff(Disposal disposal) {
    if (!disposal.frees
        || !context.backend.releasesWaitForDevice()
        || handedOff.get() >= MAX_HANDED_OFF) {
      return false;
    }
    handedOff.incrementAndGet();
    Runnable free =
        () -> {
          try {
            run(disposal);
          } finally {
            handedOff.decrementAndGet();
          }
        };
    // If no thread can be started, nobody else would ever finish it.
    Undo.ifFails(() -> context.device.freeing().execute(free), free);
    return true;
  }

  /**
   * Gives the frees that were handed off a moment to finish, so that allocations do not run ahead
   * of them. If they take longer, the device has that much work queued, and the pause cost it
   * nothing.
   */
  void letFreesCatchUp() {
    long deadline = System.nanoTime() + CATCH_UP_NANOS;
    while (handedOff.get() > 0
        && deadline - System.nanoTime() > 0
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(CATCH_UP_NANOS / 1000);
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

  /**
   * Waits for and runs every release that can be waited for, other threads' included.
   *
   * @param abandonedToo whether to wait for the whole context if need be, which spoils a capture
   */
  void drain(boolean abandonedToo) {
    for (Disposal disposal : waiting) {
      if ((abandonedToo || !disposal.after.isAbandoned()) && disposal.after.awaitOver()) {
        if (disposal.claim()) {
          run(disposal);
        }
        var _ = disposal.over.join();
      }
    }
    for (Runnable release; (release = failed.poll()) != null; ) {
      DeviceException failure = attempt(release, true);
      if (failure != null) {
        Log.warnLater("A release failed again, and its object is leaked: " + failure.getMessage());
      }
    }
  }

  /** Drops what could only be released by waiting on a context that is no longer ours to use. */
  void forgetAbandoned() {
    waiting.stream().filter(disposal -> disposal.after.isAbandoned()).forEach(this::dequeue);
  }

  private void run(Disposal disposal) {
    DeviceException failure;
    try {
      failure = attempt(disposal.release, disposal.frees);
      if (failure != null) {
        failed.add(disposal.release);
      }
    } finally {
      dequeue(disposal);
      disposal.over.complete(true);
    }
    if (failure != null) {
      Log.warnLater("A release failed; Device.trim() will try it again: " + failure.getMessage());
    }
  }

  private @Nullable DeviceException attempt(Runnable release, boolean mayWait) {
    try {
      if (mayWait && context.backend.releasesWaitForDevice()) {
        Daemons.runWaiting(release);
      } else {
        Daemons.runBlocking(release);
      }
    } catch (DeviceLostException e) {
      // Everything in a lost context is gone already.
      context.lose(e);
    } catch (DeviceException e) {
      return context.isLost() ? null : e;
    }
    return null;
  }
}
