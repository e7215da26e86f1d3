package dev.gamboa.internal.buffer;

import dev.gamboa.internal.order.ContextState;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The host addresses that one context shares. A runtime registers memory for the whole process, so
 * the ranges of all contexts have one lock.
 */
final class SharedRanges {
  /** Those that have a range. It is also the lock. */
  private static final Set<SharedRanges> IN_USE = new HashSet<>();

  /** Whether any context has a range. */
  private static volatile boolean any;

  /**
   * @param buffer null while the driver is still registering it
   */
  private record Range(long start, long end, @Nullable CoreSharedBuffer buffer) {}

  private final ContextState context;
  private final NavigableMap<Long, Range> ranges = new TreeMap<>();

  SharedRanges(ContextState context) {
    this.context = context;
  }

  /** Reserves a segment's range, unless this context's runtime already shares some of it. */
  void claim(MemorySegment segment) {
    if (segment.byteSize() == 0) {
      return;
    }
    long start = segment.address();
    long end = start + segment.byteSize();
    synchronized (IN_USE) {
      for (SharedRanges other : IN_USE) {
        Range taken = other.find(start, end);
        if (taken != null && (other == this || context.backend.reaches(other.context.backend))) {
          throw new IllegalArgumentException(
              "Cannot register [%#x, %#x): it overlaps [%#x, %#x), which %s already shares"
                  .formatted(start, end, taken.start, taken.end, other.context.device));
        }
      }
      put(new Range(start, end, null));
    }
  }

  CoreSharedBuffer publish(CoreSharedBuffer buffer) {
    if (buffer.size > 0) {
      long start = buffer.segment().address();
      synchronized (IN_USE) {
        put(new Range(start, start + buffer.size, buffer));
      }
    }
    return buffer;
  }

  private void put(Range range) {
    ranges.put(range.start, range);
    IN_USE.add(this);
    any = true;
  }

  void forget(MemorySegment segment) {
    if (segment.byteSize() > 0) {
      synchronized (IN_USE) {
        ranges.remove(segment.address());
        if (ranges.isEmpty()) {
          IN_USE.remove(this);
          any = !IN_USE.isEmpty();
        }
      }
    }
  }

  @Nullable CoreSharedBuffer overlapping(long start, long end) {
    if (!any) {
      return null;
    }
    synchronized (IN_USE) {
      Range range = find(start, end);
      return range == null ? null : range.buffer;
    }
  }

  /** Returns the buffers of every context that have some of these addresses. */
  static List<CoreSharedBuffer> allOverlapping(long start, long end) {
    List<CoreSharedBuffer> found = List.of();
    if (any) {
      synchronized (IN_USE) {
        for (SharedRanges each : IN_USE) {
          for (Range range = each.find(start, end);
              range != null;
              range = range.start > start ? each.find(start, range.start) : null) {
            if (range.buffer != null) {
              found = found.isEmpty() ? new ArrayList<>() : found;
              found.add(range.buffer);
            }
          }
        }
      }
    }
    return found;
  }

  private @Nullable Range find(long start, long end) {
    Map.Entry<Long, Range> entry = ranges.lowerEntry(end);
    return entry == null || entry.getValue().end <= start ? null : entry.getValue();
  }
}
