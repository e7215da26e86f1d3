package dev.gamboa.internal.pool;

import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.order.uses.Uses;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.support.Daemons;
import java.util.function.Supplier;

/** The memory that the library keeps for reuse in one context. */
public final class ContextPools {
  public final ContextState context;
  public final Pool device;
  public final StagingPool staging;
  public final PinnedPool pinned;
  public final Quarantine quarantine;

  /** One for all the memory that is not the pool's, since two handles may name the same bytes. */
  public final Uses otherUses = new Uses(null);

  public ContextPools(ContextState context) {
    this.context = context;
    this.device = new Pool(context);
    this.quarantine = new Quarantine(context);
    this.staging = new StagingPool(this);
    this.pinned = new PinnedPool(this);
  }

  /**
   * Returns the uses of borrowed memory, which may well be part of one of our own buffers. The
   * borrower is then put behind the last owner of that buffer's block.
   */
  public Uses lendTo(Timeline borrower, BackendMemory borrowed) {
    Block block = device.blockAt(borrowed.origin());
    if (block == null) {
      return otherUses;
    }
    Timeline allocator = block.allocator;
    if (allocator != null) {
      Waits.follow(borrower, allocator, block.previousLifeEnd());
    }
    return block.uses;
  }

  /** Allocates from the driver, emptying the pools and trying again if memory has run out. */
  public BackendMemory allocating(long byteSize, Supplier<BackendMemory> allocation) {
    try {
      return context.allocating(() -> Daemons.blocking(allocation));
    } catch (DeviceOutOfMemoryException e) {
      throw device.explained(e, byteSize);
    }
  }

  /**
   * Gives the driver all the memory that is not in use, waiting for the work on it.
   *
   * @param byUser whether the user called for it, and so lets it wait for the whole context
   */
  public void trim(boolean byUser) {
    quarantine.flush();
    // First, since a stream that this closes gives its cache to the pool.
    context.disposals.drain(byUser);
    device.releaseIdle();
    staging.releaseAll();
    pinned.releaseAll();
    context.disposals.drain(byUser);
    context.backend.trim();
  }
}
