package dev.gamboa.internal.pool;

import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.support.Undo;

/** One timeline's way into the pool. */
public final class Allocator {
  public final ContextPools pools;
  public final Timeline timeline;
  public final OwnSlot staging;
  private final Pool pool;
  private final StreamCache cache;

  public Allocator(ContextPools pools, Timeline timeline) {
    this.pools = pools;
    this.timeline = timeline;
    this.pool = pools.device;
    this.cache = pool.openCache(timeline);
    this.staging = pools.staging.openOwn(timeline);
  }

  /** Returns a block that this timeline can use at once, and takes a reference to the context. */
  public Block allocate(long size) {
    ContextState context = timeline.context;
    context.checkAllocation(size, pool.maxAllocation);
    timeline.checkOpen();
    timeline.refuseIfCapturing("allocate");
    context.retain();
    Block block = cache.pop(SizeClasses.of(size));
    return block != null ? block : allocateUncached(size);
  }

  private Block allocateUncached(long size) {
    return Undo.onFailure(() -> pool.allocate(cache, size), timeline.context::release);
  }

  /** Keeps a block that no other timeline has used. Returns false if it has to be given back. */
  public boolean keep(Block block) {
    return pool.mayCache(block) && cache.push(block, timeline.mark());
  }

  /** Makes a block free for any timeline, behind the work that uses it. */
  public void giveBack(Block block, Backlog after) {
    pool.giveBack(block, after);
  }

  /** Does the same for a block that was exported. */
  public void giveBackExported(Block block, Backlog after) {
    pool.giveBackExported(block, after, pools.quarantine);
  }

  /** Passes the kept blocks to the other timelines. */
  public void close() {
    pool.closeCache(cache);
    pools.staging.closeOwn(staging);
  }
}
