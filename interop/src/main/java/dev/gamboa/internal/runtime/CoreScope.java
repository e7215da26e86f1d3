package dev.gamboa.internal.runtime;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link DeviceScope}. */
public final class CoreScope implements DeviceScope {
  private final DeviceStream stream;

  /** Null once closed. Guarded by this. */
  private @Nullable List<DeviceBuffer> made = new ArrayList<>();

  public CoreScope(DeviceStream stream) {
    Core.checkOpen(stream);
    this.stream = stream;
  }

  @Override
  public DeviceBuffer allocate(long byteSize) {
    return own(stream.allocate(byteSize));
  }

  @Override
  public DeviceBuffer allocate(MemoryLayout element, long count) {
    return own(stream.allocate(element, count));
  }

  @Override
  public DeviceBuffer allocateFrom(MemorySegment contents) {
    return own(stream.allocateFrom(contents));
  }

  private DeviceBuffer own(DeviceBuffer buffer) {
    synchronized (this) {
      if (made != null) {
        made.add(buffer);
        return buffer;
      }
    }
    buffer.close();
    throw new IllegalStateException("The scope is closed");
  }

  @Override
  public void close() {
    List<DeviceBuffer> all;
    synchronized (this) {
      all = made;
      made = null;
    }
    if (all != null) {
      closeAll(all);
    }
  }

  /** A close can report a driver's error, which must not leak the buffers after it. */
  private static void closeAll(List<DeviceBuffer> buffers) {
    RuntimeException first = null;
    for (DeviceBuffer buffer : buffers.reversed()) {
      try {
        buffer.close();
      } catch (RuntimeException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
