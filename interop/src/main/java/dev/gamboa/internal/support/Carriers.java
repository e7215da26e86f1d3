package dev.gamboa.internal.support;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a virtual thread on its carrier, for drivers that hold state for each system thread. The
 * JVM does that while a native frame is on the stack, so the code runs in an upcall.
 */
public final class Carriers {
  /** How long the last carrier stays free while no pinned thread comes or goes. */
  private static final long PATIENCE_MILLIS = 250;

  private static final int CARRIERS =
      Integer.getInteger(
          "jdk.virtualThreadScheduler.parallelism", Runtime.getRuntime().availableProcessors());

  /**
   * One carrier is left free. A pinned thread may need a lock of one that is not mounted, and would
   * wait for ever if that could not run.
   */
  private static final Semaphore ROOM = new Semaphore(Math.max(1, CARRIERS - 1));

  private static final AtomicLong ARRIVALS = new AtomicLong();
  private static final Map<Thread, Task<?>> PINNED = new ConcurrentHashMap<>();
  private static final MethodHandle THROUGH_NATIVE_CODE = link();

  private static final class Task<T> {
    final ScopedValue.CallableOp<? extends T, ?> body;
    @Nullable T result;
    @Nullable Throwable failure;

    Task(ScopedValue.CallableOp<? extends T, ?> body) {
      this.body = body;
    }

    void run() {
      try {
        result = body.call();
      } catch (Throwable e) {
        // Leaving an upcall, it would end the JVM.
        failure = e;
      }
    }
  }

  private Carriers() {}

  /** Keeps a carrier free all the same, as the JDK does for a thread that blocks on a file. */
  private static void addCarriers(int count) {
    var scheduler = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
    synchronized (ROOM) {
      scheduler.setParallelism(scheduler.getParallelism() + count);
    }
  }

  private static MethodHandle link() {
    FunctionDescriptor nothing = FunctionDescriptor.ofVoid();
    Linker linker = Linker.nativeLinker();
    try {
      MethodHandle target =
          MethodHandles.lookup().findStatic(Carriers.class, "runPinned", nothing.toMethodType());
      return linker.downcallHandle(linker.upcallStub(target, nothing, Arena.global()), nothing);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Carriers.runPinned", e);
    }
  }

  @SuppressWarnings("UnusedMethod") // Called through THROUGH_NATIVE_CODE.
  private static void runPinned() {
    requireNonNull(PINNED.get(Thread.currentThread())).run();
  }

  /** Runs code on this virtual thread, without leaving the carrier. An interrupt stays pending. */
  public static <T extends @Nullable Object, X extends Throwable> T pinned(
      ScopedValue.CallableOp<? extends T, X> body) throws X {
    return Carriers.<T, X>pin(body, true);
  }

  /** Returns whether this thread may change carrier, as it does at any contended monitor. */
  public static boolean mayMove() {
    Thread thread = Thread.currentThread();
    return thread.isVirtual() && !PINNED.containsKey(thread);
  }

  /** Makes calls on one system thread, with no wait for room. They take none of our locks. */
  public static <T extends @Nullable Object> T briefly(Supplier<T> calls) {
    return mayMove() ? Carriers.<T, RuntimeException>pin(calls::get, false) : calls.get();
  }

  public static void runBriefly(Runnable calls) {
    var _ =
        briefly(
            () -> {
              calls.run();
              return calls;
            });
  }

  @SuppressWarnings("NullAway") // The result is the body's own.
  private static <T extends @Nullable Object, X extends Throwable> T pin(
      ScopedValue.CallableOp<? extends T, X> body, boolean waitsForRoom) throws X {
    Thread thread = Thread.currentThread();
    if (PINNED.containsKey(thread)) {
      return body.call();
    }
    // Inside the upcall an overflow would end the JVM.
    Stacks.overflowNowIfNearlyFull();
    Task<T> task = new Task<>(body);
    boolean hasPermit = waitsForRoom && awaitRoom();
    boolean takesTheLast = waitsForRoom && (!hasPermit || CARRIERS == 1);
    if (takesTheLast) {
      addCarriers(1);
    }
    try {
      PINNED.put(thread, task);
      THROUGH_NATIVE_CODE.invokeExact();
    } catch (Throwable e) {
      task.failure = e;
    } finally {
      PINNED.remove(thread);
      ROOM.release(hasPermit ? 1 : 0);
      if (takesTheLast) {
        addCarriers(-1);
      }
    }
    if (task.failure != null) {
      throw ExceptionUtils.<RuntimeException>rethrow(task.failure);
    }
    return task.result;
  }

  /** Returns false if the pinned threads seem to be waiting for this one, which then goes ahead. */
  private static boolean awaitRoom() {
    boolean interrupted = false;
    try {
      while (true) {
        long arrivals = ARRIVALS.get();
        try {
          if (ROOM.tryAcquire(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
            ARRIVALS.incrementAndGet();
            return true;
          }
          if (ARRIVALS.compareAndSet(arrivals, arrivals + 1)) {
            return false;
          }
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
