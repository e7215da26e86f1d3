package dev.gamboa.internal.backend.common;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Native memory that one owner reuses from call to call, and that grows to the largest need. */
public final class GrowingScratch {
  private static final int ALIGNMENT = 64;
  private static final long LEAST_BYTES = 512;

  private MemorySegment memory = MemorySegment.NULL;

  /** Returns at least this many bytes, with no particular contents. */
  public MemorySegment atLeast(long bytes) {
    if (bytes > memory.byteSize()) {
      memory = Arena.ofAuto().allocate(Math.max(LEAST_BYTES, bytes), ALIGNMENT);
    }
    return memory;
  }
}
