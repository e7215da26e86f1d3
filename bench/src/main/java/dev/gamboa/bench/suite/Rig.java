package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.CBaseline;
import dev.gamboa.bench.binding.Driver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Owns the streams and the memory of one thread of a benchmark. */
final class Rig implements AutoCloseable {
  private static final int PAGE_BYTES = 4096;

  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final Arena arena = Arena.ofShared();
  private final Device device;
  private final DeviceStream stream;
  private @Nullable CBaseline baseline;

  Rig(Device device) {
    this.device = device;
    onClose(arena::close);
    // Its handle is never given out, which would turn off Gamboa's direct copy of arrays.
    stream = device.newStream();
    onClose(stream::close);
  }

  Device device() {
    return device;
  }

  DeviceStream stream() {
    return stream;
  }

  Driver driver() {
    return Driver.of(device)
        .orElseThrow(() -> new IllegalStateException("No C baseline for " + device.name()));
  }

  CBaseline baseline() {
    if (baseline == null) {
      baseline = new CBaseline(driver(), device);
      onClose(baseline::close);
    }
    return baseline;
  }

  MemorySegment allocateNative(long bytes) {
    return arena.allocate(bytes, PAGE_BYTES);
  }

  DeviceBuffer allocate(long bytes) {
    DeviceBuffer buffer = stream.allocate(bytes);
    onClose(buffer::close);
    return buffer;
  }

  void onClose(Runnable closer) {
    closers.push(closer);
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }
}
