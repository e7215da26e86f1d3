package dev.gamboa.internal.core;

import org.jspecify.annotations.Nullable;

/**
 * Closed blocks that only one stream has used. That stream can reuse them at once, since its later
 * work runs after their old. Guarded by the stream's lock.
 */
final class StreamCache {
  private final @Nullable Block[] latest = new Block[SizeClasses.COUNT];

  /** Read without the lock for statistics. */
  private long bytes;

  long bytes() {
    return bytes;
  }

  void push(Block block, long freedAt) {
    block.freedAt = freedAt;
    block.nextCached = latest[block.sizeClass];
    latest[block.sizeClass] = block;
    bytes += block.capacity;
  }

  @Nullable Block pop(int sizeClass) {
    Block block = latest[sizeClass];
    if (block != null) {
      latest[sizeClass] = block.nextCached;
      block.nextCached = null;
      bytes -= block.capacity;
    }
    return block;
  }

  void moveTo(FreeBlocks free, Timeline timeline) {
    for (int sizeClass = 0; bytes > 0; sizeClass++) {
      for (Block block; (block = pop(sizeClass)) != null; ) {
        free.add(block, Backlog.of(timeline, block.freedAt));
      }
    }
  }
}
