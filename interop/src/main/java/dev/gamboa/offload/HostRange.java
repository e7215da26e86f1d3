package dev.gamboa.offload;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A range of host memory. Every array starts at address 0, so a heap range also names its array.
 *
 * @param array null for native memory
 */
record HostRange(@Nullable Object array, long start, long end) {
  static HostRange of(MemorySegment segment) {
    Object array = segment.heapBase().orElse(null);
    if (array == null && !segment.isNative()) {
      throw new IllegalArgumentException(
          "A read-only heap segment does not tell which array it is of; map the writable one");
    }
    return new HostRange(array, segment.address(), segment.address() + segment.byteSize());
  }

  long size() {
    return end - start;
  }

  /**
   * Returns the end for look-ups, in which an empty range stands for the byte that it points at.
   */
  long reach() {
    return Math.max(end, start + 1);
  }

  /** Returns whether this holds all of an overlapping range. */
  boolean holds(HostRange other) {
    return start <= other.start && other.end <= end;
  }

  boolean overlaps(HostRange other) {
    return Objects.equals(array, other.array) && start < other.end && other.start < end;
  }

  @Override
  public String toString() {
    if (array == null) {
      return "[%#x, %#x)".formatted(start, end);
    }
    return "bytes [%s, %s) of %s@%x"
        .formatted(start, end, array.getClass().getSimpleName(), System.identityHashCode(array));
  }
}
