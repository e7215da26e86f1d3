package dev.gamboa.internal.pool;

import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.Timeline;
import org.jspecify.annotations.Nullable;

/**
 * The closed blocks that only one timeline has used. It can reuse them at once, since its later
 * work runs after their old.
 */
final class StreamCache {
  final Timeline timeline;

  private final @Nullable Block[] latest = new Block[SizeClasses.COUNT];
  private boolean closed;

  /** Read without the lock for statistics. */
  private long bytes;

  StreamCache(Timeline timeline) {
    this.timeline = timeline;
  }

  long bytes() {
    return bytes;
  }

  /** Returns false if the cache has closed. */
  synchronized boolean push(Block block, long freedAt) {
    if (closed) {
      return false;
    }
    block.freedAt = freedAt;
    block.nextCached = latest[block.sizeClass];
    latest[block.sizeClass] = block;
    bytes += block.taken;
    return true;
  }

  synchronized @Nullable Block pop(int sizeClass) {
    Block block = latest[sizeClass];
    if (block != null) {
      latest[sizeClass] = block.nextCached;
      block.nextCached = null;
      bytes -= block.taken;
    }
    return block;
  }

  synchronized void moveTo(FreeBlocks free, boolean forGood) {
    closed |= forGood;
    for (int sizeClass = 0; bytes > 0; sizeClass++) {
      for (Block block; (block = pop(sizeClass)) != null; ) {
        free.giveBack(block, Backlog.of(timeline, block.freedAt));
      }
    }
  }
}
