package dev.gamboa.internal.spi;

import java.util.List;

/**
 * The largest launch that a device takes.
 *
 * @param groupSize work-items in a group
 * @param groupExtents work-items in a group, along each of three axes
 * @param groupCounts groups in a grid, along each of three axes
 * @param workItems work-items in a grid, along any one axis
 */
public record GridLimits(
    int groupSize, List<Integer> groupExtents, List<Long> groupCounts, long workItems) {}
