package dev.gamboa.offload;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.internal.runtime.Core;
import dev.gamboa.internal.support.Segments;
import dev.gamboa.offload.DataEnvironment.Item;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs a Java variant. Data that lives on the device is fetched and put back, so that falling back
 * gives the answer that a kernel would have.
 */
final class HostCall {
  private static final long ALIGNMENT = 16;

  private record Backup(MemorySegment original, MemorySegment saved) {}

  private HostCall() {}

  static void run(
      DeviceStream stream, HostFunction function, @Nullable Grid grid, List<Object> values) {
    for (Object value : values) {
      if (value instanceof SharedBuffer shared) {
        Core.follow(stream, shared);
      } else if (value instanceof Item(_, Entry entry) && entry != null && entry.shared) {
        Core.follow(stream, entry.buffer);
      }
    }
    stream.synchronize();
    List<Object> resolved = values.stream().map(HostCall::resolve).toList();
    List<DeviceBuffer> buffers =
        resolved.stream()
            .filter(DeviceBuffer.class::isInstance)
            .map(DeviceBuffer.class::cast)
            .toList();
    try (Arena arena = Arena.ofShared()) {
      Map<Object, MemorySegment> copies = allocateCopies(buffers, arena);
      buffers.forEach(buffer -> stream.copy(buffer, requireNonNull(copies.get(buffer))));
      List<Object> arguments = new ArrayList<>();
      for (Object value : resolved) {
        arguments.add(value instanceof DeviceBuffer buffer ? view(buffer, copies) : value);
      }
      List<Backup> backups = stream.device().isHost() ? List.of() : backUpAbsent(values, arena);
      try {
        function.run(new Arguments(arguments, grid));
        for (DeviceBuffer buffer : buffers) {
          if (!buffer.isReadOnly()) {
            stream.copy(view(buffer, copies), buffer);
          }
        }
      } catch (RuntimeException | Error e) {
        backups.forEach(backup -> copy(backup.saved, backup.original));
        throw e;
      }
    }
  }

  /** A kernel would have had a copy of these, so that its failure would have left them alone. */
  private static List<Backup> backUpAbsent(List<Object> values, Arena arena) {
    List<Backup> backups = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof Item item
          && item.entry() == null
          && !item.mapping().segment.isReadOnly()) {
        MemorySegment original = item.mapping().segment;
        backups.add(new Backup(original, arena.allocate(original.byteSize())));
        copy(original, backups.getLast().saved);
      }
    }
    return backups;
  }

  private static void copy(MemorySegment from, MemorySegment to) {
    Segments.copy(from, 0, to, 0, from.byteSize());
  }

  /** Takes only the range that was named, since other streams may be working on the rest. */
  private static Object resolve(Object value) {
    return switch (value) {
      case Item(Mapping mapping, Entry entry) ->
          entry == null || entry.shared ? mapping.segment : entry.slice(mapping.range);
      case SharedBuffer shared -> shared.segment();
      default -> value;
    };
  }

  private static MemorySegment view(DeviceBuffer buffer, Map<Object, MemorySegment> copies) {
    MemorySegment copy = requireNonNull(copies.get(buffer));
    return buffer.isReadOnly() ? copy.asReadOnly() : copy;
  }

  /** Gives buffers that overlap on the device, under whatever names, copies that overlap too. */
  private static Map<Object, MemorySegment> allocateCopies(
      List<DeviceBuffer> buffers, Arena arena) {
    Map<Object, MemorySegment> copies = new HashMap<>();
    for (List<DeviceBuffer> space :
        buffers.stream()
            .sorted(Comparator.comparingLong(HostCall::start))
            .collect(Collectors.groupingBy(buffer -> Core.locationOf(buffer).addressSpace()))
            .values()) {
      for (int first = 0, next; first < space.size(); first = next) {
        long base = start(space.get(first)) & -ALIGNMENT;
        long end = base;
        for (next = first;
            next < space.size() && (next == first || start(space.get(next)) < end);
            next++) {
          end = Math.max(end, start(space.get(next)) + space.get(next).byteSize());
        }
        MemorySegment union = arena.allocate(end - base, ALIGNMENT);
        for (DeviceBuffer buffer : space.subList(first, next)) {
          copies.put(buffer, union.asSlice(start(buffer) - base, buffer.byteSize()));
        }
      }
    }
    return copies;
  }

  private static long start(DeviceBuffer buffer) {
    return Core.locationOf(buffer).start();
  }
}
