package dev.gamboa.internal.buffer;

import dev.gamboa.internal.order.ContextState;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The host addresses that one context shares. A runtime registers memory for the whole process, so
 * the ranges of all contexts have one lock.
 */
final class SharedRanges {
  /** Those that have a range. It is also the lock. */
  private static final List<SharedRanges> IN_USE = new ArrayList<>();

  /** Whether any context has a range. */
  private static volatile boolean any;

  /**
   * @param buffer null while the driver is still registering it
   */
  private record Range(long start, long end, @Nullable CoreSharedBuffer buffer) {}

  private final ContextState context;

  /** In order of address. Every copy of a native segment searches it, so that makes no garbage. */
  private final List<Range> ranges = new ArrayList<>();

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
    if (ranges.isEmpty()) {
      IN_USE.add(this);
    }
    remove(range.start);
    ranges.add(countBelow(range.start), range);
    any = true;
  }

  void forget(MemorySegment segment) {
    if (segment.byteSize() > 0) {
      synchronized (IN_USE) {
        remove(segment.address());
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
        for (int i = 0; i < IN_USE.size(); i++) {
          SharedRanges each = IN_USE.get(i);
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
    int last = countBelow(end) - 1;
    return last < 0 || ranges.get(last).end <= start ? null : ranges.get(last);
  }

  private void remove(long start) {
    int index = countBelow(start);
    if (index < ranges.size() && ranges.get(index).start == start) {
      ranges.remove(index);
    }
  }

  /** Returns how many ranges start below an address. */
  private int countBelow(long address) {
    int low = 0;
    for (int high = ranges.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (ranges.get(middle).start < address) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
