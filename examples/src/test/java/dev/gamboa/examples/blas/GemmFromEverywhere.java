package dev.gamboa.examples.blas;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.blas.Blas;
import dev.gamboa.blas.Matrix;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** One stream and one Blas, used from a future's callback and from 1,000 virtual threads. */
record GemmFromEverywhere(DeviceStream stream, Program program, Blas blas) {
  private static final int THREADS = 1000;
  private static final int CALLBACKS = 10;

  public static void main(String[] args) {
    check(Devices.defaultDevice());
    System.out.println("passed");
  }

  static void check(Device device) {
    try (DeviceStream stream = device.newStream();
        Program program = Floats.compile(device);
        Blas blas = Blas.on(device)) {
      var test = new GemmFromEverywhere(stream, program, blas);
      test.fromCallbacks();
      test.fromVirtualThreads();
    }
  }

  private void fromCallbacks() {
    int done = 0;
    for (int attempt = 1; done < CALLBACKS; attempt++) {
      assertThat(attempt).as("attempts to attach a callback in time").isLessThan(10_000);
      int x = attempt;
      // A future that is already complete runs its callback on this thread, which proves nothing.
      Thread caller = Thread.currentThread();
      CompletableFuture<Boolean> calledBack =
          stream
              .recordEvent()
              .toFuture()
              .thenApply(
                  _ -> {
                    multiply(x);
                    return !Thread.currentThread().equals(caller);
                  });
      done += calledBack.join() ? 1 : 0;
    }
  }

  private void fromVirtualThreads() {
    var start = new CompletableFuture<Void>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<CompletableFuture<Void>> results =
          IntStream.rangeClosed(1, THREADS)
              .mapToObj(x -> start.thenRunAsync(() -> multiply(x), threads))
              .toList();
      start.complete(null);
      results.forEach(CompletableFuture::join);
    }
  }

  /** The inputs close while the work is queued, so other threads compete for their memory. */
  private void multiply(int x) {
    try (var c = stream.allocate(JAVA_FLOAT, 8)) {
      try (DeviceScope scope = stream.scope()) {
        var a = Matrix.of(scope.upload(new float[] {x, 2, 3, 4, 5, -x}), 2, 3);
        var b = Matrix.of(scope.upload(new float[] {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1}), 3, 4);
        GemmBetweenKernels.enqueue(stream, program, blas, a, b, Matrix.of(c, 2, 4));
      }
      assertThat(stream.download(c))
          .containsExactly(20 * x, 40, 60, 20 * (x + 5), 80, 100, -20 * x, 20 * (9 - x));
    }
  }
}
