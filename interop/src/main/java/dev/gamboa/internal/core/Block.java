package dev.gamboa.internal.core;

import dev.gamboa.internal.backend.BackendMemory;
import org.jspecify.annotations.Nullable;

/**
 * A range of one driver allocation, owned at any time by a buffer, a {@link StreamCache} or the
 * {@link FreeBlocks}. Its owner's lock guards it.
 */
final class Block {
  /** The class of a block too large to be rounded up, which no stream caches. */
  static final int NO_CLASS = -1;

  final BackendMemory memory;
  final long offset;
  long capacity;
  int sizeClass;

  /** In a stream's cache: the position where its last life ended, and the block cached before. */
  long freedAt;

  @Nullable Block nextCached;

  /** Among the free blocks: the work that still uses it. */
  Backlog after = Backlog.NONE;

  /** The stream that it was last allocated on. */
  @Nullable Timeline allocator;

  /** These are the free blocks' to read and write, whoever owns this one. */
  boolean free;

  boolean small;
  long serial;

  /** In the first block of an allocation: the size of the request that it was made for. */
  long madeFor;

  @Nullable Block below;
  @Nullable Block above;

  Block(BackendMemory memory, long offset, long capacity) {
    this.memory = memory;
    this.offset = offset;
    this.capacity = capacity;
  }

  boolean isWholeAllocation() {
    return below == null && above == null;
  }
}
