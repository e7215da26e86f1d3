package dev.gamboa.internal.spi;

import dev.gamboa.device.Grid;
import java.util.List;

/**
 * What a kernel's own code says about clusters.
 *
 * @param size the groups along each axis, or empty if that is left to the grid
 * @param required whether it cannot run outside a cluster
 * @param counted whether the driver takes its grid in clusters, not in groups
 */
public record Clusters(List<Integer> size, boolean required, boolean counted) {
  public static final Clusters NONE = new Clusters(List.of(), false, false);

  /** Returns the groups along one axis of a cluster in a launch, which is 1 without clusters. */
  public int along(int axis, Grid grid) {
    return size.isEmpty() ? Math.max(1, grid.clusterSize(axis)) : size.get(axis);
  }
}
