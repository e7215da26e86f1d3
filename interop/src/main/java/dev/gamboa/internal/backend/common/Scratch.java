package dev.gamboa.internal.backend.common;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Cells of native memory for the out-parameter of a driver call, so that calls need no arena. */
public final class Scratch {
  private static final int CELL_BYTES = 16;
  private static final int CACHE_LINE_BYTES = 64;
  private static final ThreadLocal<MemorySegment> OF_THREAD =
      ThreadLocal.withInitial(Scratch::newCell);

  private Scratch() {}

  /** Returns a cell for a single owner, on a cache line of its own. */
  public static MemorySegment newCell() {
    return Arena.ofAuto().allocate(CACHE_LINE_BYTES, CACHE_LINE_BYTES).asSlice(0, CELL_BYTES);
  }

  /** Returns the calling thread's cell, which the next backend call on it may overwrite. */
  public static MemorySegment ofThread() {
    return OF_THREAD.get();
  }
}
