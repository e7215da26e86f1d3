package dev.gamboa.internal.backend.hsa;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.internal.backend.hsa.Signals.Signal;
import dev.gamboa.internal.support.Daemons;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayDeque;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/**
 * Hands one stream's copies to ROCr, each only once it can start. An engine takes copies in order
 * from the whole process, so one that waited there for its stream would hold up every other. A
 * thread does that waiting instead; it starts on demand and ends when idle.
 */
final class Copier {
  private static final long IDLE_NANOS = SECONDS.toNanos(10);

  /** A refusal that nobody can be told of loses the device, so a passing one is sat out. */
  private static final int TRIES = 4;

  private static final long RETRY_NANOS = MILLISECONDS.toNanos(5);
  private static final ThreadFactory THREADS = Daemons.threads("gamboa-hsa-copier-");

  private static final MethodHandle ASYNC_COPY =
      takingAddresses(Hsa.hsa_amd_memory_async_copy$handle());

  /** ROCr picks the engine by the agents named, and runs a large copy on one GPU as a kernel. */
  enum Route {
    UPLOAD,
    DOWNLOAD,
    ON_CARD;

    /** Within host memory too a GPU is named, as the CPU cannot use a lock's device address. */
    static Route of(boolean sourceOnHost, boolean targetOnHost) {
      return sourceOnHost ? UPLOAD : targetOnHost ? DOWNLOAD : ON_CARD;
    }
  }

  /** Reused, so that a copy makes no garbage. */
  private static final class Copy {
    long target;
    long source;
    long bytes;
    Route route = Route.ON_CARD;
    @Nullable Signal start;
    @Nullable Signal done;
  }

  /**
   * Called through a field, so that the JIT compiles it by itself. Inlined into a stream's copy, it
   * can pass the JIT's limits, and its two address segments are then garbage at every call.
   */
  private final MethodHandle asyncCopy = ASYNC_COPY;

  private final MemorySegment cpu;
  private final MemorySegment gpu;
  private final Signals signals;
  private final ArrayDeque<Copy> waiting = new ArrayDeque<>();
  private final ArrayDeque<Copy> spares = new ArrayDeque<>();
  private boolean running;
  private volatile boolean stopped;

  Copier(HsaDevice device, Signals signals) {
    this.cpu = device.processors.getFirst().handle();
    this.gpu = device.agent.handle();
    this.signals = signals;
  }

  private static MethodHandle takingAddresses(MethodHandle copy) {
    MethodType type = MethodType.methodType(MemorySegment.class, long.class);
    MethodHandle segment =
        Failable.get(
            () -> MethodHandles.lookup().findStatic(MemorySegment.class, "ofAddress", type));
    return MethodHandles.filterArguments(
        MethodHandles.filterArguments(copy, 0, segment), 2, segment);
  }

  /** Submits a copy that has nothing to wait for. */
  void submit(long target, long source, long bytes, Route route, Signal done) {
    HsaStatus.check(trySubmit(target, source, bytes, route, done), "hsa_amd_memory_async_copy");
  }

  private int trySubmit(long target, long source, long bytes, Route route, Signal done) {
    MemorySegment to = route == Route.DOWNLOAD ? cpu : gpu;
    MemorySegment from = route == Route.UPLOAD ? cpu : gpu;
    try {
      return (int)
          asyncCopy.invokeExact(
              target, to, source, from, bytes, 0, MemorySegment.NULL, done.handle);
    } catch (Throwable e) {
      return ExceptionUtils.<Integer>rethrow(e);
    }
  }

  /** Has a copy submitted once {@code start} falls. The caller holds both signals until it ends. */
  synchronized void submitAfter(
      Signal start, long target, long source, long bytes, Route route, Signal done) {
    if (!running) {
      THREADS.newThread(this::run).start();
      running = true;
    }
    Copy copy = spares.isEmpty() ? new Copy() : spares.pop();
    copy.target = target;
    copy.source = source;
    copy.bytes = bytes;
    copy.route = route;
    copy.start = start;
    copy.done = done;
    waiting.add(copy);
    notifyAll();
  }

  /** Ends the thread. Copies that still wait are never made. */
  synchronized void stop() {
    stopped = true;
    notifyAll();
  }

  private void run() {
    int status = Hsa.HSA_STATUS_ERROR();
    try {
      status = submitUntilIdle();
    } finally {
      if (status != 0) {
        signals.copyFailed(status);
      }
    }
  }

  /** Returns the status of a copy that was refused, or 0. */
  private int submitUntilIdle() {
    for (Copy copy; (copy = next()) != null && awaitTurn(copy); recycle(copy)) {
      Signal done = requireNonNull(copy.done);
      int tries = 0;
      for (int status;
          (status = trySubmit(copy.target, copy.source, copy.bytes, copy.route, done)) != 0; ) {
        if (++tries == TRIES) {
          return status;
        }
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
    return 0;
  }

  /** Outlasts the failure of another queue: this one may be adopted, and has to go on. */
  private boolean awaitTurn(Copy copy) {
    while (!stopped && Faults.first() == null) {
      long seen = signals.awaitBriefly(requireNonNull(copy.start));
      if (seen <= 0) {
        return seen == 0 && !stopped;
      }
    }
    return false;
  }

  private synchronized @Nullable Copy next() {
    long deadline = System.nanoTime() + IDLE_NANOS;
    for (long left = IDLE_NANOS; waiting.isEmpty() && !stopped && left > 0; ) {
      try {
        NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        // The stream needs this thread whatever others think of it.
      }
      left = deadline - System.nanoTime();
    }
    running = !waiting.isEmpty();
    return waiting.poll();
  }

  private synchronized void recycle(Copy copy) {
    spares.push(copy);
  }
}
