package dev.gamboa.internal.kernel;

import dev.gamboa.device.Grid;
import dev.gamboa.internal.spi.Clusters;
import dev.gamboa.internal.spi.DeviceFacts;

/** Chooses the group for a grid that leaves it to the library, one axis at a time. */
final class GroupChoice {
  /**
   * 256 work-items fill a GPU's units well on every vendor's hardware. By dimensions, then axis.
   */
  private static final int[][] PREFERRED = {{256, 1, 1}, {32, 8, 1}, {16, 4, 4}};

  /** An extent this many times below the preferred one is worse than one above it. */
  private static final int TOO_SMALL = 4;

  private GroupChoice() {}

  /**
   * Returns the extent nearest to the preferred one that makes an axis fit, and leaves the later
   * axes the room that they need. If none does, the caller's checks refuse the result.
   *
   * @param room the work-items that a group has left after the earlier axes
   */
  static int extent(Grid grid, Clusters clusters, DeviceFacts device, int axis, int room) {
    int left = room;
    for (int later = axis + 1; later < grid.dimensions(); later++) {
      int least = smallest(grid, clusters, device, later, 1, device.maxGroupExtent(later));
      if (least > 1) {
        left /= least;
      }
    }
    int most = Math.max(1, Math.min(left, device.maxGroupExtent(axis)));
    if (grid.isExact()) {
      most = Math.clamp(grid.extent(axis), 1, most);
    }
    int preferred = Math.min(most, PREFERRED[grid.dimensions() - 1][axis]);
    int below = preferred;
    while (below > 0 && !fits(grid, clusters, device, axis, below)) {
      below--;
    }
    int above =
        below * TOO_SMALL >= preferred
            ? 0
            : smallest(grid, clusters, device, axis, preferred + 1, most);
    return above > 0 ? above : below > 0 ? below : grid.isExact() ? 1 : most;
  }

  /** Returns the first extent in a range that fits, or 0. */
  private static int smallest(
      Grid grid, Clusters clusters, DeviceFacts device, int axis, int first, int last) {
    for (int extent = first; extent <= last; extent++) {
      if (fits(grid, clusters, device, axis, extent)) {
        return extent;
      }
    }
    return 0;
  }

  private static boolean fits(
      Grid grid, Clusters clusters, DeviceFacts device, int axis, int extent) {
    long count = count(grid, clusters, axis, extent);
    return count <= device.maxGroupCount(axis)
        && Math.multiplyHigh(count, extent) == 0
        && Long.compareUnsigned(count * extent, device.gridLimits().workItems()) <= 0
        && (!grid.isExact() || count * extent == grid.extent(axis));
  }

  /** Returns the groups along an axis, rounded up to whole clusters unless the grid counts them. */
  static long count(Grid grid, Clusters clusters, int axis, int extent) {
    long wanted = grid.extent(axis);
    int cluster = clusters.along(axis, grid);
    if (grid.countsGroups() || (extent == 1 && cluster == 1)) {
      return wanted;
    }
    long count = Math.ceilDiv(wanted, (long) extent * cluster) * cluster;
    return count < 0 ? Long.MAX_VALUE : count;
  }
}
