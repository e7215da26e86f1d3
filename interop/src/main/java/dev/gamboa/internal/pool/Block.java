package dev.gamboa.internal.pool;

import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.uses.Uses;
import dev.gamboa.internal.spi.BackendMemory;
import org.jspecify.annotations.Nullable;

/**
 * A range of one driver allocation, owned at any time by a buffer, a {@link StreamCache} or the
 * {@link FreeBlocks}. Its owner's lock guards it.
 */
public final class Block {
  /** The class of a block too large to be rounded up, which no stream caches. */
  static final int NO_CLASS = -1;

  private static final Uses NO_USES = new Uses(null);

  public final BackendMemory memory;
  public final long offset;
  long capacity;

  /** Out of the free blocks: the class that it serves, and how much of it counts as taken. */
  int sizeClass;

  long taken;

  /** Where its last life ends on the timeline that has it, and the block cached before it there. */
  long freedAt;

  @Nullable Block nextCached;

  /** Among the free blocks: the work that still uses it. */
  Backlog after = Backlog.NONE;

  /** What streams do with it, from when it leaves the free blocks until it returns there. */
  public Uses uses = NO_USES;

  /** Another library has had its address, and may have work on it that nobody has told of. */
  public volatile boolean exported;

  /** The timeline that it was last allocated on. */
  @Nullable Timeline allocator;

  /** These are the free blocks' to read and write, whoever owns this one. */
  boolean free;

  boolean small;
  long serial;
  @Nullable Block below;
  @Nullable Block above;

  Block(BackendMemory memory, long offset, long capacity) {
    this.memory = memory;
    this.offset = offset;
    this.capacity = capacity;
  }

  /** Returns the position that another timeline has to follow before it uses a new buffer. */
  public long previousLifeEnd() {
    return freedAt;
  }

  boolean isWholeAllocation() {
    return below == null && above == null;
  }
}
