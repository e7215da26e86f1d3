package dev.gamboa.bench.rig;

import dev.gamboa.bench.binding.CBaseline;
import dev.gamboa.bench.binding.Driver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Owns the streams and the memory of one thread of a benchmark. */
public final class Rig implements AutoCloseable {
  private static final int PAGE_BYTES = 4096;

  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final Arena arena = Arena.ofShared();
  private final Device device;
  private final DeviceStream stream;
  private @Nullable CBaseline baseline;

  public Rig(Device device, boolean sharedStream) {
    this.device = device;
    onClose(arena::close);
    stream = device.newStream();
    onClose(stream::close);
    if (sharedStream) {
      // What an interop user does first. From here on, native code may queue work at any time.
      Interop interop = Interop.of(stream);
      onClose(interop::close);
      var _ = interop.getPtr(Property.TARGETSYNC);
    }
  }

  public Device device() {
    return device;
  }

  public DeviceStream stream() {
    return stream;
  }

  /** Returns one more stream, which is private. */
  public DeviceStream newStream() {
    DeviceStream another = device.newStream();
    onClose(another::close);
    return another;
  }

  public Driver driver() {
    return Driver.of(device)
        .orElseThrow(() -> new IllegalStateException("No C baseline for " + device.name()));
  }

  public CBaseline baseline() {
    if (baseline == null) {
      baseline = new CBaseline(driver(), device);
      onClose(baseline::close);
    }
    return baseline;
  }

  public Arena arena() {
    return arena;
  }

  public MemorySegment allocateNative(long bytes) {
    return arena.allocate(bytes, PAGE_BYTES);
  }

  public DeviceBuffer allocate(long bytes) {
    DeviceBuffer buffer = stream.allocate(bytes);
    onClose(buffer::close);
    return buffer;
  }

  /** Returns a buffer that the driver has had to find real memory for. */
  public DeviceBuffer allocateWritten(long bytes) {
    DeviceBuffer buffer = allocate(bytes);
    stream.fill(buffer, (byte) 1);
    stream.synchronize();
    return buffer;
  }

  public SharedBuffer allocateShared(long bytes) {
    SharedBuffer buffer = device.allocateShared(bytes);
    onClose(buffer::close);
    return buffer;
  }

  public void onClose(Runnable closer) {
    closers.push(closer);
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }
}
