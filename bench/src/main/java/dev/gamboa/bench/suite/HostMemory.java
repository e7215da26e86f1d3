package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.device.SharedBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The host's side of a copy: native memory, which may be a shared buffer's or stand by an array.
 */
final class HostMemory {
  final MemorySegment offHeap;
  final float @Nullable [] array;
  final @Nullable SharedBuffer shared;

  private HostMemory(
      MemorySegment offHeap, float @Nullable [] array, @Nullable SharedBuffer shared) {
    this.offHeap = offHeap;
    this.array = array;
    this.shared = shared;
  }

  static HostMemory ofNative(Rig rig, long bytes) {
    return new HostMemory(rig.allocateNative(bytes), null, null);
  }

  static HostMemory ofHeap(Rig rig, long bytes) {
    float[] array = new float[Math.toIntExact(bytes / Float.BYTES)];
    return new HostMemory(rig.allocateNative(bytes), array, null);
  }

  static HostMemory ofShared(Rig rig, long bytes) {
    SharedBuffer shared = rig.device().allocateShared(bytes);
    rig.onClose(shared::close);
    return new HostMemory(shared.segment(), null, shared);
  }

  /** Returns the bytes that a contender copies from or to. */
  MemorySegment usedBy(Contender contender) {
    return array == null || contender == Contender.C ? offHeap : MemorySegment.ofArray(array);
  }
}
