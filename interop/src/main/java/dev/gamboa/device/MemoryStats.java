package dev.gamboa.device;

import dev.gamboa.internal.pool.MemoryTotals;

/** The memory that this library held on one device at one moment. Immutable. */
public sealed interface MemoryStats permits MemoryTotals {
  /**
   * Returns the bytes behind open buffers, pooled ones as rounded up to their blocks. Registered
   * and borrowed memory is not counted.
   */
  long liveBytes();

  /** Returns the bytes that the pool keeps for reuse, which {@link Device#trim} gives back. */
  long cachedBytes();

  /** Returns the limit of {@link Device#setCacheLimit}. */
  long cacheLimitBytes();

  /** Returns how often the pool has had to ask the driver for memory. */
  long driverAllocations();
}
