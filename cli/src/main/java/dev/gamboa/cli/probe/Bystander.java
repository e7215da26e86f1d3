package dev.gamboa.cli.probe;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.ObjectUtils;

/** Another thread, which launches short kernels on a stream of its own and times each. */
final class Bystander implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(1);

  /**
   * The worst of some launches.
   *
   * @param call the time in {@code launch}
   * @param roundTrip the same, with the wait for the kernel
   */
  record Slowest(int launches, Duration call, Duration roundTrip) {}

  private final DeviceStream stream;
  private final Kernel tick;
  private final DeviceBuffer count;

  Bystander(Device device, Kernel tick) {
    this.stream = device.newStream();
    this.tick = tick;
    this.count = stream.allocate(Integer.BYTES);
    // The first launch may load the kernel.
    launchUntil(() -> true);
  }

  CompletableFuture<Slowest> start(BooleanSupplier stop) {
    return CompletableFuture.supplyAsync(
        () -> launchUntil(stop), Thread.ofPlatform().daemon().name("gamboa-bystander")::start);
  }

  private Slowest launchUntil(BooleanSupplier stop) {
    Slowest slowest = new Slowest(0, Duration.ZERO, Duration.ZERO);
    stream.fill(count, (byte) 0);
    do {
      Duration call = Findings.timed(() -> stream.launch(tick, Kernels.ONE_ITEM, count));
      Duration roundTrip = call.plus(Findings.timed(stream::synchronize));
      slowest =
          new Slowest(
              slowest.launches() + 1,
              ObjectUtils.max(slowest.call(), call),
              ObjectUtils.max(slowest.roundTrip(), roundTrip));
      LockSupport.parkNanos(PAUSE.toNanos());
    } while (!stop.getAsBoolean());
    MemorySegment launches = MemorySegment.ofArray(new int[] {slowest.launches()});
    Bytes.expect("counting launches", stream, count, 0, launches.toArray(ValueLayout.JAVA_BYTE));
    return slowest;
  }

  @Override
  public void close() {
    count.close();
    stream.close();
  }
}
