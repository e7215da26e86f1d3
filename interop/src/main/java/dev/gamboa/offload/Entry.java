package dev.gamboa.offload;

import dev.gamboa.device.DeviceBuffer;
import java.lang.foreign.MemorySegment;

/** One range of a present table and its device memory. Guarded by the table's lock. */
final class Entry {
  final HostRange range;
  final DeviceBuffer buffer;

  /** Tells whether the host memory still exists, and keeps an automatic arena alive. */
  final MemorySegment.Scope scope;

  /** The range is a shared buffer's own memory, which is never copied, counted or freed. */
  final boolean shared;

  long count;

  Entry(MemorySegment segment, DeviceBuffer buffer, boolean shared) {
    this.range = HostRange.of(segment);
    this.scope = segment.scope();
    this.buffer = buffer;
    this.shared = shared;
  }

  long offsetOf(HostRange part) {
    return part.start() - range.start();
  }

  DeviceBuffer slice(HostRange part) {
    return buffer.slice(offsetOf(part), part.size());
  }
}
