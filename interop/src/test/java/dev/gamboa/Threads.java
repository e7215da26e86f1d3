package dev.gamboa;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Runs code on other threads. The time limits only turn a hang into a failure. */
public final class Threads {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private Threads() {}

  public static CompletableFuture<Void> start(boolean virtual, Runnable task) {
    return CompletableFuture.runAsync(task, builder(virtual)::start);
  }

  public static Thread.Builder builder(boolean virtual) {
    return virtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
  }

  /** Runs a task on a new platform thread, which any lock that this one holds would block. */
  public static <T> T elsewhere(Supplier<T> task) {
    return join(CompletableFuture.supplyAsync(task, builder(false)::start));
  }

  /** Waits for a future, and throws what it failed with. */
  public static <T> T join(Future<T> future) {
    try {
      return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(e.getCause());
    } catch (InterruptedException | TimeoutException e) {
      throw new AssertionError("A thread hangs", e);
    }
  }

  public static void until(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new AssertionError("A condition never came true");
      }
      LockSupport.parkNanos(200_000);
    }
  }

  public static boolean isWaiting(Thread thread) {
    Thread.State state = thread.getState();
    return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }
}
