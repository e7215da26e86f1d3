package dev.gamboa.internal.pool;

import dev.gamboa.device.MemoryStats;

/** The implementation of {@link MemoryStats}. */
public record MemoryTotals(
    long liveBytes, long cachedBytes, long cacheLimitBytes, long driverAllocations)
    implements MemoryStats {}
