package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.support.Daemons;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Polls timelines from one daemon thread, for futures, timed waits and virtual threads.
 *
 * <p>Polling costs some latency, but a driver callback is skipped after an error on CUDA and can
 * hang an exiting JVM, and a blocked thread for each wait would not scale.
 */
final class CompletionWatcher {
  private static final long FIRST_PAUSE_NANOS = 10_000;
  private static final long LONGEST_PAUSE_NANOS = 1_000_000;

  record Watch(
      Fences fences, long position, long serial, Consumer<@Nullable RuntimeException> callback) {}

  private static final Comparator<Watch> EARLIEST =
      Comparator.comparingLong(Watch::position).thenComparingLong(Watch::serial);

  private static final Executor THREAD = Daemons.pool("gamboa-watcher-", 1);

  /** No set in it is empty. It is also the lock of the two fields below. */
  private static final Map<Fences, NavigableSet<Watch>> WATCHES = new HashMap<>();

  private static long serial;
  private static boolean running;

  private static volatile boolean arrived;
  private static volatile @Nullable Thread thread;

  private CompletionWatcher() {}

  /** Does what {@link Waits#whenReached} describes. */
  static Watch watch(Fences fences, long position, Consumer<@Nullable RuntimeException> callback) {
    Watch watch;
    synchronized (WATCHES) {
      if (!running) {
        THREAD.execute(CompletionWatcher::run);
        running = true;
      }
      watch = new Watch(fences, position, serial++, callback);
      NavigableSet<Watch> watches = WATCHES.getOrDefault(fences, new TreeSet<>(EARLIEST));
      watches.add(watch);
      WATCHES.put(fences, watches);
    }
    arrived = true;
    LockSupport.unpark(thread);
    return watch;
  }

  /** An interrupt stays pending. */
  static void await(Fences fences, long position) {
    var reached = new CompletableFuture<Boolean>();
    var _ = watch(fences, position, failure -> complete(reached, failure));
    var _ = Daemons.join(reached);
  }

  static boolean await(Fences fences, long position, long nanos) throws InterruptedException {
    var reached = new CompletableFuture<Boolean>();
    Watch watch = watch(fences, position, failure -> complete(reached, failure));
    try {
      return reached.get(nanos, TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      return Daemons.join(reached);
    } finally {
      remove(watch);
    }
  }

  private static void complete(
      CompletableFuture<Boolean> reached, @Nullable RuntimeException failure) {
    var _ = failure == null ? reached.complete(true) : reached.completeExceptionally(failure);
  }

  private static void remove(Watch watch) {
    synchronized (WATCHES) {
      NavigableSet<Watch> watches = WATCHES.get(watch.fences);
      if (watches != null && watches.remove(watch) && watches.isEmpty()) {
        WATCHES.remove(watch.fences);
      }
    }
  }

  private static @Nullable Watch earliest(Fences fences) {
    synchronized (WATCHES) {
      NavigableSet<Watch> watches = WATCHES.get(fences);
      return watches == null ? null : watches.first();
    }
  }

  private static void run() {
    thread = Thread.currentThread();
    for (long pause = FIRST_PAUSE_NANOS; ; ) {
      try {
        Fences[] watched;
        synchronized (WATCHES) {
          if (WATCHES.isEmpty()) {
            running = false;
            return;
          }
          watched = WATCHES.keySet().toArray(new Fences[0]);
        }
        for (Fences fences : watched) {
          settle(fences);
        }
      } catch (RuntimeException | Error e) {
        // The heap or the threads have run out for now. No watch is lost, so try again.
      }
      // Growing by an eighth keeps the added latency a small part of the time already waited.
      pause = arrived ? FIRST_PAUSE_NANOS : Math.min(LONGEST_PAUSE_NANOS, pause + pause / 8);
      arrived = false;
      var _ = Thread.interrupted();
      LockSupport.parkNanos(pause);
    }
  }

  private static void settle(Fences fences) {
    long firstAfterPoll;
    synchronized (WATCHES) {
      firstAfterPoll = serial;
    }
    RuntimeException unanswered = null;
    try {
      fences.refresh();
    } catch (RuntimeException e) {
      unanswered = e;
    }
    for (Watch watch; (watch = earliest(fences)) != null; remove(watch)) {
      boolean reached = fences.positions.hasReached(watch.position);
      // A wait that is made again after this poll's failure gets a poll of its own.
      RuntimeException failure = reached || watch.serial >= firstAfterPoll ? null : unanswered;
      try {
        fences.positions.checkReachable(watch.position);
      } catch (DeviceLostException | IllegalStateException e) {
        failure = e;
      }
      if (!reached && failure == null) {
        return;
      }
      watch.callback.accept(failure);
    }
  }
}
