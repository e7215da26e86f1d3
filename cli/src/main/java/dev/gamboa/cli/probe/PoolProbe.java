package dev.gamboa.cli.probe;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.MemoryStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** What the pool's sizes should follow: the driver's cost by size, and what each limit saves. */
final class PoolProbe {
  private static final List<Long> KIBIBYTES =
      List.of(64L, 2L << 10, 8L << 10, 32L << 10, 128L << 10);
  private static final List<Long> LIMIT_MEBIBYTES = List.of(0L, 16L, 64L, 256L, 1024L);
  private static final int REQUESTS = 50;
  private static final int BUFFERS_PER_REQUEST = 8;

  private PoolProbe() {}

  static void run(Device device) {
    try (DeviceStream stream = device.newStream()) {
      for (long kibibytes : KIBIBYTES) {
        long bytes = kibibytes << 10;
        Findings.print(
            kibibytes + " KiB from the driver and back",
            "%s on the device, %s pinned"
                .formatted(
                    fresh(device, () -> stream.allocate(bytes).close()),
                    fresh(device, () -> device.allocateShared(bytes).close())));
      }
      for (long mebibytes : LIMIT_MEBIBYTES) {
        device.trim();
        device.setCacheLimit(mebibytes * Bytes.MIB);
        long before = device.memoryStats().driverAllocations();
        Duration time = Findings.timed(() -> serveRequests(stream));
        MemoryStats after = device.memoryStats();
        WrongResult.unless(after.liveBytes() == 0, after.liveBytes() + " bytes are still live");
        Findings.print(
            REQUESTS + " requests with a cache limit of " + mebibytes + " MiB",
            "%s, %d driver allocations, %s kept"
                .formatted(
                    Findings.millis(time),
                    after.driverAllocations() - before,
                    Findings.mebibytes(after.cachedBytes())));
      }
    }
  }

  private static String fresh(Device device, Runnable allocateAndClose) {
    return Findings.millis(
        Findings.fastest(
            3,
            () -> {
              allocateAndClose.run();
              device.trim();
            }));
  }

  /** Sizes from 4 KiB to 32 MiB, as many in each doubling. */
  private static void serveRequests(DeviceStream stream) {
    SplittableRandom random = new SplittableRandom(1);
    for (int request = 0; request < REQUESTS; request++) {
      List<DeviceBuffer> buffers = new ArrayList<>();
      for (int i = 0; i < BUFFERS_PER_REQUEST; i++) {
        buffers.add(stream.allocate((long) Math.pow(2, random.nextDouble(12, 25))));
        stream.fill(buffers.getLast().slice(0, Integer.BYTES), (byte) 1);
      }
      buffers.forEach(DeviceBuffer::close);
      stream.synchronize();
    }
  }
}
