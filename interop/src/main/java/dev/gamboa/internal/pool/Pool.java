package dev.gamboa.internal.pool;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.order.uses.Uses;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.support.Daemons;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The stream-ordered pool. A request that misses its stream's cache tries the device's free blocks,
 * then the driver.
 *
 * <p>A free can wait for the whole device, so the pool frees while work is pending only if memory
 * is short: the driver has none, or the cache is over its limit. Once the device is idle it shrinks
 * to its budget, which follows the peak of its live bytes.
 */
public final class Pool {
  /** What GPU drivers round allocations up to anyway. */
  private static final long ALLOCATION_GRANULE = 2 << 20;

  private static final long LEAST_BUDGET = 64 << 20;

  /** For the host, whose memory size is not known. */
  private static final long ASSUMED_MEMORY_BYTES = 2L << 30;

  final long maxAllocation;

  private final ContextState context;
  private final Object growing = new Object();
  private final FreeBlocks free;
  private final StreamCaches caches = new StreamCaches();
  private final AtomicLong reserved = new AtomicLong();
  private final AtomicLong driverAllocations = new AtomicLong();
  private final AtomicLong budget = new AtomicLong(LEAST_BUDGET);
  private volatile long cacheLimit;

  /** It has been over its budget since it last shrank. */
  private volatile boolean mayShrink;

  Pool(ContextState context) {
    this.context = context;
    this.free = new FreeBlocks(context.traits.pointers());
    this.maxAllocation = Math.min(context.facts.maxAllocationBytes(), SizeClasses.MAX_BYTES);
    this.cacheLimit = defaultCacheLimit(context.facts);
  }

  public static long defaultCacheLimit(DeviceFacts facts) {
    return memoryBytes(facts) / 2;
  }

  private static long memoryBytes(DeviceFacts facts) {
    return facts.memoryBytes() > 0 ? facts.memoryBytes() : ASSUMED_MEMORY_BYTES;
  }

  StreamCache openCache(Timeline timeline) {
    return caches.open(timeline);
  }

  void closeCache(StreamCache cache) {
    cache.moveTo(free, true);
    // So that nothing refers to it any more.
    var _ = caches.total();
  }

  Block allocate(StreamCache cache, long size) {
    Timeline timeline = cache.timeline;
    int sizeClass = SizeClasses.of(size);
    long capacity = Math.min(SizeClasses.capacity(sizeClass), maxAllocation);
    Block block = reuse(cache, capacity);
    if (block == null) {
      block = grow(cache, capacity, size);
    }
    block.sizeClass = block.taken == capacity ? sizeClass : Block.NO_CLASS;
    block.allocator = timeline;
    block.uses = new Uses(timeline);
    Backlog previousLife = block.after;
    block.after = Backlog.NONE;
    try {
      for (Backlog.Point point : previousLife.points()) {
        Waits.follow(timeline, point.timeline(), point.position());
      }
    } catch (RuntimeException e) {
      free.giveBack(block, previousLife);
      if (e instanceof DeviceLostException
          && !context.loss.hasHappened()
          && previousLife.isOnLostDevice()) {
        // Another device's loss is now known, so the block will be passed over.
        return allocate(cache, size);
      }
      throw e;
    }
    block.freedAt = previousLife.isDone() ? 0 : timeline.mark();
    // Twice the bytes asked for, which the size classes have rounded up by at most a sixteenth.
    budget.accumulateAndGet(liveBytes() / 8 * 15 + LEAST_BUDGET, Math::max);
    noteIfOverBudget();
    return block;
  }

  private @Nullable Block reuse(StreamCache cache, long capacity) {
    Timeline timeline = cache.timeline;
    long slack = Math.min(capacity, memoryBytes(context.facts) / 16);
    long most = Math.max(allocationFor(capacity), capacity + slack);
    List<Backlog> passedOver = new ArrayList<>();
    Block block = free.take(capacity, most, timeline, passedOver);
    if (block == null) {
      cache.moveTo(free, false);
      passedOver.forEach(this::poll);
      free.mergeLeftovers(false);
      block = free.take(capacity, most, timeline, passedOver);
    }
    if (block != null && !canQueueBehind(timeline, block.after)) {
      free.giveBack(block, block.after);
      return null;
    }
    return block;
  }

  private void poll(Backlog work) {
    try {
      work.poll();
    } catch (DeviceLostException e) {
      // The work may be another device's, whose own calls report this.
      context.loss.check();
    }
  }

  private static boolean canQueueBehind(Timeline timeline, Backlog work) {
    for (Backlog.Point point : work.points()) {
      if (!point.isReached() && !timeline.canFollow(point.timeline(), point.position())) {
        return false;
      }
    }
    return true;
  }

  private long allocationFor(long capacity) {
    return context.traits.pointers()
        ? Math.min(SizeClasses.roundUp(capacity, ALLOCATION_GRANULE), maxAllocation)
        : capacity;
  }

  private Block grow(StreamCache cache, long capacity, long size) {
    context.disposals.sweep(true);
    try {
      // One at a time, or a crowd of threads would each fetch an allocation that could serve all.
      synchronized (growing) {
        Block block = takeIdle(cache.timeline, capacity);
        return block != null ? block : fromDriver(allocationFor(capacity), capacity);
      }
    } catch (DeviceOutOfMemoryException e) {
      context.makeRoom();
      // Waiting may free a block in an allocation that is partly in use.
      for (Backlog work : free.unfinishedWork()) {
        if (!work.isAbandoned()) {
          work.awaitOver();
        }
      }
      Block block = reuse(cache, capacity);
      long exact = Math.min(capacity, SizeClasses.roundUp(Math.max(size, 1), SizeClasses.GRANULE));
      try {
        return block != null ? block : fromDriver(exact, exact);
      } catch (DeviceOutOfMemoryException again) {
        throw explained(again, size);
      }
    }
  }

  /** Adds what a user needs in order to tell a leak from a request that is too large. */
  DeviceOutOfMemoryException explained(DeviceOutOfMemoryException failure, long size) {
    String figures =
        "%s bytes were asked for, and %s bytes are live in %s pooled buffers of %s, which has %s bytes in all"
            .formatted(
                size,
                liveBytes(),
                free.takenBlocks() - caches.total().blocks(),
                context.device,
                memoryBytes(context.facts));
    ForeignRuntime runtime = context.runtime();
    return runtime == null || failure.call().isEmpty()
        ? new DeviceOutOfMemoryException(runtime, failure.getMessage() + "; " + figures)
        : new DeviceOutOfMemoryException(
            failure.runtime().orElse(runtime),
            failure.call(),
            failure.status(),
            failure.statusName(),
            figures);
  }

  private @Nullable Block takeIdle(Timeline timeline, long capacity) {
    Block block = free.take(capacity, capacity, timeline, new ArrayList<>());
    if (block != null && !block.after.isDoneBut(timeline)) {
      free.giveBack(block, block.after);
      block = null;
    }
    return block != null ? block : free.takeFromRoomiest(capacity, timeline);
  }

  private Block fromDriver(long bytes, long capacity) {
    BackendMemory memory =
        context.call(() -> Daemons.blocking(() -> context.backend.allocate(bytes)));
    reserved.addAndGet(bytes);
    driverAllocations.incrementAndGet();
    return free.takeFromNew(memory, bytes, capacity);
  }

  /** Returns whether a closed block may stay with its stream, where nothing checks the bounds. */
  boolean mayCache(Block block) {
    return block.sizeClass != Block.NO_CLASS
        && reserved.get() <= budget.get()
        && !exceedsLimitWith(block.taken);
  }

  private boolean exceedsLimitWith(long bytes) {
    long limit = cacheLimit;
    return reserved.get() > limit && cachedBytes() + bytes > limit;
  }

  void giveBack(Block block, Backlog after) {
    free.giveBack(block, after);
    noteIfOverBudget();
    shrinkIfIdle();
    enforceLimit();
  }

  void giveBackExported(Block block, Backlog after, Quarantine quarantine) {
    free.discount(block);
    if (context.traits.pointers()) {
      block.exported = false;
      quarantine.add(block.capacity, () -> free.add(block, after));
    } else {
      // The driver keeps a released object until every queue's commands on it have run.
      reserved.addAndGet(-free.forget(block).capacity);
      context.disposals.dispose(after, block.memory::release);
    }
  }

  /** Returns the open block that has a byte, if there is one. */
  public @Nullable Block blockAt(long origin) {
    return free.takenAt(origin);
  }

  private void noteIfOverBudget() {
    if (reserved.get() > budget.get()) {
      mayShrink = true;
      context.noteChores();
    }
  }

  public void shrinkIfIdle() {
    if (mayShrink && context.isIdle()) {
      mayShrink = false;
      releaseDownTo(budget.get());
      context.disposals.sweep(false);
      context.disposals.letFreesCatchUp();
    }
  }

  public void setCacheLimit(long bytes) {
    cacheLimit = bytes;
    enforceLimit();
  }

  private void enforceLimit() {
    if (exceedsLimitWith(0)) {
      releaseDownTo(liveBytes() + cacheLimit);
    }
    context.disposals.sweep(true);
  }

  /** Queues the release of every allocation that no open buffer has a part of. */
  void releaseIdle() {
    releaseDownTo(0);
    budget.set(liveBytes() / 8 * 15 + LEAST_BUDGET);
  }

  private void releaseDownTo(long bytes) {
    caches.stocked().forEach(cache -> cache.moveTo(free, false));
    free.mergeLeftovers(true);
    for (Block block; reserved.get() > bytes && (block = free.takeOldestAllocation()) != null; ) {
      reserved.addAndGet(-block.capacity);
      context.disposals.addFree(block.after, block.memory::release);
    }
  }

  private long liveBytes() {
    return Math.max(0, free.takenBytes() - caches.total().bytes());
  }

  private long cachedBytes() {
    return Math.max(0, reserved.get() - liveBytes());
  }

  /** Returns the figures, counting some bytes that are live outside the pool. */
  public MemoryTotals totals(long otherLiveBytes) {
    return new MemoryTotals(
        liveBytes() + otherLiveBytes, cachedBytes(), cacheLimit, driverAllocations.get());
  }
}
