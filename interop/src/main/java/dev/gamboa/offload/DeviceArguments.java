package dev.gamboa.offload;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.offload.DataEnvironment.Item;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns mapped arguments into buffers. A sub-range at an offset that the device cannot address, as
 * on OpenCL, is moved to a buffer of its own for the call.
 */
final class DeviceArguments implements AutoCloseable {
  private record Moved(DeviceBuffer home, DeviceBuffer stand) {}

  private final DeviceStream stream;
  private final List<DeviceBuffer> temporaries = new ArrayList<>();
  private final Map<HostRange, Moved> moved = new LinkedHashMap<>();

  DeviceArguments(DeviceStream stream) {
    this.stream = stream;
  }

  List<Object> translate(List<Object> values) {
    return values.stream()
        .map(value -> value instanceof Item item ? buffer(item, values) : value)
        .toList();
  }

  private DeviceBuffer buffer(Item item, List<Object> values) {
    HostRange range = item.mapping().range;
    Entry entry = item.entry();
    if (entry == null) {
      return temporary(0);
    }
    int alignment = stream.device().info().sliceAlignment();
    if (range.size() == 0 || entry.offsetOf(range) % alignment == 0) {
      return entry.slice(range);
    }
    for (Object value : values) {
      if (value instanceof Item other
          && !other.mapping().range.equals(range)
          && other.mapping().range.overlaps(range)) {
        throw new IllegalArgumentException(
            "%s overlaps another argument, and its offset in %s is no multiple of %s (info().sliceAlignment())"
                .formatted(range, entry.range, alignment));
      }
    }
    return moved.computeIfAbsent(range, _ -> move(entry.slice(range))).stand;
  }

  private Moved move(DeviceBuffer home) {
    DeviceBuffer stand = temporary(home.byteSize());
    stream.copy(home, stand);
    return new Moved(home, home.isReadOnly() ? stand.asReadOnly() : stand);
  }

  private DeviceBuffer temporary(long bytes) {
    temporaries.add(stream.allocate(bytes));
    return temporaries.getLast();
  }

  void writeBack() {
    for (Moved one : moved.values()) {
      if (!one.home.isReadOnly()) {
        stream.copy(one.stand, one.home);
      }
    }
  }

  @Override
  public void close() {
    temporaries.forEach(DeviceBuffer::close);
  }
}
