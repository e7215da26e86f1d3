package dev.gamboa.internal.pool;

import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.Timeline;
import java.util.Arrays;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The closed blocks that only one timeline has used. It can reuse them at once, since its later
 * work runs after their old.
 */
final class StreamCache {
  /** Some blocks, and their bytes. */
  record Amount(long blocks, long bytes) {
    static final Amount NONE = new Amount(0, 0);

    Amount plus(Amount other, int sign) {
      return new Amount(blocks + sign * other.blocks, bytes + sign * other.bytes);
    }
  }

  final Timeline timeline;

  /** What the pool last counted here. Guarded by the pool's tally. */
  Amount counted = Amount.NONE;

  /** By size class. It grows on demand, since a stream that is joined for one launch needs none. */
  private @Nullable Block[] latest = {};

  /** Where it enters itself at its first change since it was counted. */
  private final Queue<StreamCache> changedCaches;

  private final Object moving = new Object();
  private boolean changed;
  private boolean closed;
  private long blocks;
  private long bytes;

  StreamCache(Timeline timeline, Queue<StreamCache> changedCaches) {
    this.timeline = timeline;
    this.changedCaches = changedCaches;
  }

  /** Returns false if the cache has closed. */
  synchronized boolean push(Block block, long freedAt) {
    if (closed) {
      return false;
    }
    if (block.sizeClass >= latest.length) {
      latest = Arrays.copyOf(latest, block.sizeClass + 1);
    }
    count(block, 1);
    block.freedAt = freedAt;
    block.nextCached = latest[block.sizeClass];
    latest[block.sizeClass] = block;
    return true;
  }

  synchronized @Nullable Block pop(int sizeClass) {
    Block block = sizeClass < latest.length ? latest[sizeClass] : null;
    if (block != null) {
      count(block, -1);
      latest[sizeClass] = block.nextCached;
      block.nextCached = null;
    }
    return block;
  }

  private void count(Block block, int sign) {
    if (!changed) {
      changed = changedCaches.add(this);
    }
    blocks += sign;
    bytes += sign * block.taken;
  }

  synchronized Amount recount() {
    changed = false;
    return new Amount(blocks, bytes);
  }

  /** Returns the first size class from this one on that has a block, or -1. */
  private synchronized int nextStocked(int sizeClass, boolean forGood) {
    closed |= forGood;
    while (blocks > 0 && sizeClass < latest.length && latest[sizeClass] == null) {
      sizeClass++;
    }
    return blocks > 0 && sizeClass < latest.length ? sizeClass : -1;
  }

  void moveTo(FreeBlocks free, boolean forGood) {
    // So that when this returns, no other thread has a block that is in neither place.
    synchronized (moving) {
      for (int sizeClass = 0; (sizeClass = nextStocked(sizeClass, forGood)) >= 0; ) {
        Block block = pop(sizeClass);
        if (block != null) {
          free.giveBack(block, Backlog.of(timeline, block.freedAt));
        }
      }
    }
  }
}
