package dev.gamboa.cli.probe;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.MemoryStats;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Whether a free or a module load waits for a long kernel, and holds up another stream meanwhile.
 * The times are findings; only a wrong result or a hang fails.
 */
record LongKernelProbe(DeviceStream stream, LongKernel kernel, Bystander bystander) {
  /** Too large to share an allocation with the probe's other buffers. */
  private static final int FREED_BYTES = 64 * Bytes.MIB;

  private static final Source LOADED =
      Source.portable("kernel void loaded(global uchar *p) { *p = 42; }");

  /** Lets the kernel and the other thread get under way, and that thread outlast the action. */
  private static final Duration MARGIN = Duration.ofMillis(50);

  static void run(Device device) throws IOException, InterruptedException {
    try (DeviceStream stream = device.newStream();
        Program program = Kernels.compile(device);
        LongKernel kernel = new LongKernel(device, program.kernel("spin"));
        Bystander bystander = new Bystander(device, program.kernel("tick"))) {
      Findings.print("Steps of the long kernel", kernel.steps());
      LongKernelProbe probe = new LongKernelProbe(stream, kernel, bystander);
      probe.beside("Nothing, for comparison", () -> {});
      probe.free();
      probe.load();
    }
  }

  private void free() throws InterruptedException {
    Device device = stream.device();
    device.trim();
    DeviceBuffer buffer = stream.allocate(FREED_BYTES);
    stream.fill(buffer, (byte) 0);
    stream.synchronize();
    long before = held(device.memoryStats());
    beside(
        "A free, by close and trim",
        () -> {
          buffer.close();
          device.trim();
        });
    WrongResult.unless(
        before - held(device.memoryStats()) >= FREED_BYTES, "trim() did not free the buffer");
  }

  private static long held(MemoryStats stats) {
    return stats.liveBytes() + stats.cachedBytes();
  }

  private void load() throws InterruptedException {
    Device device = stream.device();
    MemorySegment binary;
    try (Program compiled = device.compile(LOADED)) {
      binary = compiled.binary();
    }
    // An unload can wait too, so none may fall beside the kernel.
    device.trim();
    List<Program> loaded = new ArrayList<>();
    try (DeviceBuffer result = stream.allocate(1)) {
      stream.fill(result, (byte) 0);
      stream.synchronize();
      // A lazy driver puts the work off until the kernel is looked up or launched.
      beside(
          "A load and its first launch",
          () -> {
            loaded.add(device.load(binary));
            stream.launch(loaded.getFirst().kernel("loaded"), Kernels.ONE_ITEM, result);
            stream.synchronize();
          });
      Bytes.expect("the loaded kernel", stream, result, 0, new byte[] {42});
    } finally {
      loaded.forEach(Program::close);
    }
  }

  private void beside(String what, Runnable action) throws InterruptedException {
    AtomicBoolean over = new AtomicBoolean();
    try (LongKernel.Running running = kernel.start()) {
      CompletableFuture<Bystander.Slowest> launches = bystander.start(over::get);
      Duration time;
      try {
        Thread.sleep(MARGIN);
        time = Findings.timed(action);
        Thread.sleep(MARGIN);
      } finally {
        over.set(true);
      }
      Bystander.Slowest slowest = launches.join();
      Findings.print(what, new Interference(running.finish(), time, slowest).describe());
    }
  }
}
