package dev.gamboa.bench.suite;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.bench.rig.Rig;
import dev.gamboa.device.SharedBuffer;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Requests in flight that each end in a future of an array, as a service has them. */
final class AsyncDownload extends TypedCopy {
  private static final int IN_FLIGHT = 100;

  private final List<float[]> results = new ArrayList<>();

  AsyncDownload(Rig rig, long bytes) {
    super(rig, bytes);
  }

  @Override
  public Loop gamboa() {
    return loopOf(() -> stream.downloadAsync(typed));
  }

  @Override
  public Loop untyped() {
    return loopOf(this::throughASharedBuffer);
  }

  /** The arena is shared, because the thread that completes the future closes it. */
  @SuppressWarnings("MustBeClosedChecker")
  private CompletableFuture<float[]> throughASharedBuffer() {
    Arena arena = Arena.ofShared();
    SharedBuffer landing = stream.device().allocateShared(buffer.byteSize(), arena);
    stream.copy(buffer, landing);
    return stream
        .recordEvent()
        .toFuture()
        .thenApply(
            _ -> {
              try (arena) {
                return landing.segment().toArray(JAVA_FLOAT);
              }
            });
  }

  private Loop loopOf(Supplier<CompletableFuture<float[]>> request) {
    return count -> {
      for (int i = 0; i < count; i++) {
        results.clear();
        Stream.generate(request).limit(IN_FLIGHT).toList().forEach(one -> results.add(one.join()));
      }
    };
  }

  @Override
  public int operationsPerPass() {
    return IN_FLIGHT;
  }

  @Override
  public void verify(Contender contender, Runnable onePass) {
    results.clear();
    onePass.run();
    long right = results.stream().filter(result -> Arrays.equals(result, array)).count();
    if (right != IN_FLIGHT) {
      throw new IllegalStateException(right + " of " + IN_FLIGHT + " results are right");
    }
  }
}
