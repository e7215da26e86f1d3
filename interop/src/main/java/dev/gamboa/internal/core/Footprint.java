package dev.gamboa.internal.core;

import java.util.Arrays;
import java.util.List;

/**
 * Keeps a splitting pool near the peak of its live bytes. Before the pool grows it sheds idle
 * allocations, and it does not cut a small block from a large idle one, which could then not be
 * shed.
 *
 * <p>That suits sizes that never repeat, but a loop would shed and allocate the same sizes for
 * ever. So once a size comes back after its allocation was shed, large allocations are split
 * instead.
 */
final class Footprint {
  private static final int SIZES_REMEMBERED = 64;

  private final long[] shedSizes = new long[SIZES_REMEMBERED];
  private int next;
  private long peakLive;
  private volatile boolean sizesRepeat;

  boolean prefersFit() {
    return !sizesRepeat;
  }

  /** Returns the most to hold, given a request that makes the pool grow and the bytes then live. */
  synchronized long budget(long live, long requested) {
    for (long size : shedSizes) {
      if (size == requested && size >= FreeBlocks.SMALL_BYTES) {
        sizesRepeat = true;
      }
    }
    peakLive = Math.max(peakLive, live);
    return peakLive + peakLive / 16;
  }

  synchronized void shed(List<Block> allocations) {
    for (Block allocation : allocations) {
      shedSizes[next] = allocation.madeFor;
      next = (next + 1) % SIZES_REMEMBERED;
    }
  }

  synchronized void reset() {
    Arrays.fill(shedSizes, 0);
    peakLive = 0;
    sizesRepeat = false;
  }
}
