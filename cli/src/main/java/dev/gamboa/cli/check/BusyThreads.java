package dev.gamboa.cli.check;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;

/** Java threads that keep raising the JVM's own SIGSEGVs, by safepoint polls and null checks. */
final class BusyThreads implements AutoCloseable {
  /** One allocates, which makes the collector stop the other in its loop. */
  private static final int COUNT = 2;

  private final Phaser running = new Phaser(COUNT + 1);
  private final CompletableFuture<Void> ended;
  private volatile boolean stop;

  @SuppressWarnings("UnusedVariable")
  private volatile double sink;

  private BusyThreads() {
    Thread.Builder threads = Thread.ofPlatform().daemon().name("gamboa-check-busy");
    ended =
        CompletableFuture.allOf(
            Stream.generate(() -> CompletableFuture.runAsync(this::work, threads::start))
                .limit(COUNT)
                .toArray(CompletableFuture<?>[]::new));
  }

  /** Returns once they all run. */
  static BusyThreads start() {
    BusyThreads busy = new BusyThreads();
    busy.running.arriveAndAwaitAdvance();
    return busy;
  }

  private void work() {
    running.arrive();
    while (!stop) {
      double[] values = new double[200_000];
      for (int i = 1; i < values.length; i++) {
        values[i] = values[i - 1] * 0.999 + i;
      }
      sink = values[values.length - 1];
      if (!JavaFaults.nullAccessThrows()) {
        throw new IllegalStateException("Java's use of null threw nothing during a build");
      }
    }
  }

  @Override
  public void close() {
    stop = true;
    ended.join();
  }
}
