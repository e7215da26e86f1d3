package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.support.Daemons;
import dev.gamboa.internal.support.Log;
import dev.gamboa.internal.support.Undo;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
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
public final class Disposals {
  /** Past this many frees that wait for a busy device, the caller waits too. */
  private static final int MAX_HANDED_OFF = 256;

  /** A sweep gives up after this many busy streams, and the next goes on with the others. */
  private static final int BUSY_STREAMS_PER_SWEEP = 16;

  private static final long CATCH_UP_NANOS = 20_000_000;

  private static final class Disposal {
    final Backlog after;
    final Runnable release;
    final boolean frees;
    final AtomicBoolean claimed = new AtomicBoolean();
    final CompletableFuture<Boolean> over = new CompletableFuture<>();

    /** The position that it is filed under. */
    long position;

    Disposal(Backlog after, Runnable release, boolean frees) {
      this.after = after;
      this.release = release;
      this.frees = frees;
    }

    boolean claim() {
      return !claimed.getAndSet(true);
    }
  }

  private final Loss loss;

  /** Null where no free waits for the device. */
  private final @Nullable Executor freeing;

  private final AtomicInteger handedOff = new AtomicInteger();

  /** Each is filed under one position that it waits for, so a sweep looks at few of them. */
  private final SequencedMap<Timeline, Queue<Disposal>> waiting = new LinkedHashMap<>();

  private final Queue<Disposal> due = new ArrayDeque<>();

  /** Those that are waiting, due or running, for {@link #drain}. */
  private final Set<Disposal> unfinished = new LinkedHashSet<>();

  /** Whether any is waiting or due, which every wait asks. */
  private volatile boolean any;

  /** Releases that failed once. Only {@link #drain} tries them again. */
  private final Queue<Runnable> failed = new ConcurrentLinkedQueue<>();

  Disposals(Loss loss, @Nullable Executor freeing) {
    this.loss = loss;
    this.freeing = freeing;
  }

  /** Queues the release of a stream or an event that no work uses. Safe under any lock. */
  public void add(Runnable release) {
    add(Backlog.NONE, release);
  }

  /** Queues the release of a view. Safe under any lock. */
  public void add(Backlog after, Runnable release) {
    enqueue(new Disposal(after, release, false));
  }

  /** Queues the release of memory or code. Safe under any lock. */
  public void addFree(Backlog after, Runnable release) {
    enqueue(new Disposal(after, release, true));
  }

  /** Queues a free and runs whatever is due, asking the driver how far it has come. */
  public void dispose(Backlog after, Runnable release) {
    addFree(after, release);
    sweep(true);
  }

  /** Runs the release of a view on this thread, so that it is over when this returns. */
  public void runNow(Runnable release) {
    run(new Disposal(Backlog.NONE, release, false));
  }

  /** Leaves a release that has failed to the next {@link #drain}. */
  void retryLater(Runnable release) {
    failed.add(release);
  }

  private synchronized void enqueue(Disposal disposal) {
    unfinished.add(disposal);
    file(disposal);
    any = true;
  }

  private void file(Disposal disposal) {
    for (Backlog.Point point : disposal.after.points()) {
      if (!point.isReached()) {
        disposal.position = point.position();
        waiting
            .computeIfAbsent(
                point.timeline(),
                _ -> new PriorityQueue<>((a, b) -> Long.compare(a.position, b.position)))
            .add(disposal);
        return;
      }
    }
    due.add(disposal);
  }

  /** Runs the releases that are due. */
  public void sweep(boolean askDriver) {
    if (any) {
      runDue(askDriver, BUSY_STREAMS_PER_SWEEP);
    }
  }

  /** Does the same, but stops at the first stream that is still busy. */
  void sweepOldest() {
    if (any) {
      runDue(true, 1);
    }
  }

  private void runDue(boolean askDriver, int mostBusy) {
    int busy = 0;
    for (Timeline timeline; busy < mostBusy && (timeline = nextAwaited(busy)) != null; ) {
      long next;
      while ((next = refile(timeline)) > 0 && askDriver && poll(timeline, next)) {}
      busy += next > 0 ? 1 : 0;
    }
    for (Disposal disposal; (disposal = takeDue()) != null; ) {
      if (disposal.claim() && !handOff(disposal)) {
        run(disposal);
      }
    }
  }

  /** Takes the awaited timelines in turn, until only those that were found busy are left. */
  private synchronized @Nullable Timeline nextAwaited(int foundBusy) {
    if (waiting.size() <= foundBusy) {
      return null;
    }
    Map.Entry<Timeline, Queue<Disposal>> first = waiting.pollFirstEntry();
    waiting.putLast(first.getKey(), first.getValue());
    return first.getKey();
  }

  /** Moves on what a timeline has passed, and returns the next position awaited there, or 0. */
  private synchronized long refile(Timeline timeline) {
    Queue<Disposal> queue = waiting.get(timeline);
    while (queue != null && !queue.isEmpty()) {
      if (!timeline.hasReached(queue.element().position)) {
        return queue.element().position;
      }
      file(queue.remove());
    }
    waiting.remove(timeline);
    return 0;
  }

  private static boolean poll(Timeline timeline, long position) {
    try {
      return timeline.poll(position);
    } catch (DeviceException e) {
      // The stream's own next wait reports this; until then, assume that the work is running.
      return false;
    }
  }

  private synchronized @Nullable Disposal takeDue() {
    any = due.size() > 1 || !waiting.isEmpty();
    return due.poll();
  }

  private boolean handOff(Disposal disposal) {
    Executor thread = freeing;
    if (!disposal.frees || thread == null || handedOff.get() >= MAX_HANDED_OFF) {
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
    Undo.ifFails(() -> thread.execute(free), free);
    return true;
  }

  /** Gives the frees that were handed off a moment to finish, before new work holds them up. */
  public void letFreesCatchUp() {
    long deadline = System.nanoTime() + CATCH_UP_NANOS;
    while (handedOff.get() > 0
        && deadline - System.nanoTime() > 0
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(CATCH_UP_NANOS / 1000);
    }
  }

  /**
   * Waits for and runs every release that can be waited for, other threads' included.
   *
   * @param abandonedToo whether to wait for the whole context if need be, which spoils a capture
   */
  public void drain(boolean abandonedToo) {
    for (Disposal disposal : unfinished()) {
      if ((abandonedToo || !disposal.after.isAbandoned()) && disposal.after.awaitOver()) {
        if (disposal.claim()) {
          run(disposal);
        }
        var _ = disposal.over.join();
      }
    }
    for (Runnable release; (release = failed.poll()) != null; ) {
      Throwable failure = attempt(release, true);
      if (failure != null) {
        Log.warnLater("A release failed again, and its object is leaked: " + failure.getMessage());
      }
    }
    forgetFinished();
  }

  private synchronized List<Disposal> unfinished() {
    return List.copyOf(unfinished);
  }

  private synchronized void forgetFinished() {
    due.removeIf(disposal -> disposal.claimed.get());
    waiting.values().forEach(queue -> queue.removeIf(disposal -> disposal.claimed.get()));
  }

  private void run(Disposal disposal) {
    Throwable failure;
    try {
      failure = attempt(disposal.release, disposal.frees);
      if (failure != null) {
        failed.add(disposal.release);
      }
    } finally {
      synchronized (this) {
        unfinished.remove(disposal);
      }
      disposal.over.complete(true);
    }
    if (failure != null) {
      Log.warnLater("A release failed; Device.trim() will try it again: " + failure.getMessage());
    }
  }

  private @Nullable Throwable attempt(Runnable release, boolean frees) {
    try {
      if (frees && freeing != null) {
        Daemons.runWaiting(release);
      } else {
        Daemons.runBlocking(release);
      }
    } catch (DeviceLostException e) {
      // Everything in a lost context is gone already.
      loss.record(e);
    } catch (DeviceException | OutOfMemoryError | LinkageError e) {
      return loss.hasHappened() ? null : e;
    }
    return null;
  }
}
