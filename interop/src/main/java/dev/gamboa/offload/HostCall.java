package dev.gamboa.offload;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.offload.DataEnvironment.Item;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a Java variant. Data that lives on the device is fetched and put back, so that falling back
 * gives the answer that a kernel would have.
 */
final class HostCall {
  private static final long ALIGNMENT = 16;

  private HostCall() {}

  static void run(
      DeviceStream stream, HostFunction function, @Nullable Grid grid, List<Object> values) {
    stream.synchronize();
    try (Arena arena = Arena.ofShared()) {
      Map<DeviceBuffer, MemorySegment> fetched = new LinkedHashMap<>();
      Function<DeviceBuffer, MemorySegment> fetch =
          buffer -> {
            MemorySegment copy = arena.allocate(buffer.byteSize(), ALIGNMENT);
            stream.copy(buffer, copy);
            return buffer.isReadOnly() ? copy.asReadOnly() : copy;
          };
      List<Object> onHost = new ArrayList<>();
      for (Object value : values) {
        onHost.add(
            switch (value) {
              case Item(Mapping mapping, Entry entry) ->
                  entry == null || entry.shared
                      ? mapping.segment
                      : fetched
                          .computeIfAbsent(entry.buffer, fetch)
                          .asSlice(entry.offsetOf(mapping.range), mapping.range.size());
              case SharedBuffer shared -> shared.segment();
              case DeviceBuffer buffer -> fetched.computeIfAbsent(buffer, fetch);
              default -> value;
            });
      }
      function.run(new Arguments(onHost, grid));
      fetched.forEach(
          (buffer, copy) -> {
            if (!buffer.isReadOnly()) {
              stream.copy(copy, buffer);
            }
          });
    }
  }
}
