package dev.gamboa.internal.backend.hsa;

import static dev.gamboa.internal.backend.hsa.HsaStatus.check;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The signals of one agent's streams: their reuse, waits on them, and the failures that would make
 * such a wait endless. Safe from any thread.
 */
final class Signals {
  /** How long a wait goes on before it looks for a failure. */
  private static final int PROBES_PER_SECOND = 10;

  private static final int USUAL_SPARES = 128;

  private static final long PROBE_NANOS = TimeUnit.SECONDS.toNanos(1) / PROBES_PER_SECOND;

  /** A signal is neither set again nor destroyed until each of its holders has dropped it. */
  static final class Signal {
    final MemorySegment handle;
    final long id;
    private int holders;

    private Signal(long id) {
      this.id = id;
      this.handle = Handles.of(id);
    }

    long value() {
      return Hsa.hsa_signal_load_scacquire(handle);
    }

    void set(long value) {
      Hsa.hsa_signal_store_screlease(handle, value);
    }
  }

  private final long probeTicks;
  private final List<Signal> all = new ArrayList<>();
  private final ArrayDeque<Signal> spares = new ArrayDeque<>();

  private volatile long lastProbe = System.nanoTime();

  private volatile @Nullable Failure failure;

  Signals(long ticksPerSecond) {
    this.probeTicks = Math.max(1, ticksPerSecond / PROBES_PER_SECOND);
  }

  /** Returns a signal with this value, which the caller holds. */
  synchronized Signal take(long value) {
    Signal signal = spares.poll();
    if (signal == null) {
      signal = create(value);
      all.add(signal);
    } else {
      signal.set(value);
    }
    signal.holders = 1;
    return signal;
  }

  private static Signal create(long value) {
    return new Signal(
        Handles.query(
            "hsa_signal_create",
            cell -> Hsa.hsa_signal_create(value, 0, MemorySegment.NULL, cell)));
  }

  synchronized Signal hold(Signal signal) {
    signal.holders++;
    return signal;
  }

  synchronized void drop(Signal signal) {
    if (--signal.holders == 0) {
      spares.push(signal);
    }
  }

  /** Destroys the signals that nobody holds. */
  void trim() {
    trimTo(0);
  }

  synchronized void trimSurplus() {
    if (spares.size() > 2 * USUAL_SPARES) {
      Undo.quietly(() -> trimTo(USUAL_SPARES));
    }
  }

  private synchronized void trimTo(int count) {
    for (; spares.size() > count; spares.pop()) {
      Signal spare = spares.element();
      check(Hsa.hsa_signal_destroy(spare.handle), "hsa_signal_destroy");
      all.remove(spare);
    }
  }

  /** Returns whether a signal has fallen to a value; throws if it never will. */
  boolean hasFallen(Signal signal, long value) {
    return judge(signal.value(), value);
  }

  void awaitZero(Signal signal) {
    do {
      checkNotLost();
    } while (!judge(awaitBriefly(signal), 0));
  }

  /** Returns a signal's value once it is below 1, or when it is time to look for a failure. */
  long awaitBriefly(Signal signal) {
    return Hsa.hsa_signal_wait_scacquire(
        signal.handle, Hsa.HSA_SIGNAL_CONDITION_LT(), 1, probeTicks, Hsa.HSA_WAIT_STATE_BLOCKED());
  }

  private boolean judge(long seen, long wanted) {
    if (seen < 0) {
      copyFailed(Hsa.HSA_STATUS_ERROR());
      checkNotLost();
    } else if (seen > wanted) {
      probe();
    }
    return seen <= wanted;
  }

  /** A copy fails by making its signal negative, and all that is queued behind it then hangs. */
  void probe() {
    long now = System.nanoTime();
    if (now - lastProbe >= PROBE_NANOS) {
      lastProbe = now;
      lookForFailedCopy();
    }
    checkNotLost();
  }

  private synchronized void lookForFailedCopy() {
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).holders > 0 && all.get(i).value() < 0) {
        copyFailed(Hsa.HSA_STATUS_ERROR());
      }
    }
  }

  /** Runs on a thread of the runtime, so it must not throw or block. */
  void queueStopped(int status) {
    failure = Failure.ofQueued("an AQL packet", status);
  }

  /** A queue's own report says more, since what waits for a stopped queue fails too. */
  void copyFailed(int status) {
    if (failure == null) {
      failure = Failure.ofQueued("hsa_amd_memory_async_copy", status);
    }
  }

  private @Nullable Failure loss() {
    Failure own = failure;
    return own != null ? own : Faults.first();
  }

  boolean isLost() {
    return loss() != null;
  }

  void checkNotLost() {
    Failure loss = loss();
    if (loss != null) {
      throw loss.toException();
    }
  }

  /** After a loss other queues may still run, and would fault the process on what was released. */
  void releaseUnlessLost(Runnable release) {
    if (!isLost()) {
      release.run();
    }
  }
}
