package dev.gamboa.internal.kernel;

import dev.gamboa.device.Grid;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.Clusters;

/** How many groups of one kernel the device runs at once. Safe from any thread. */
final class Residence {
  record Answer(int groupSize, int sharedBytes, int clusterSize, long groups) {
    boolean inClusters() {
      return clusterSize > 1;
    }
  }

  /** Asking the driver is slow beside a launch, and a loop asks the same again and again. */
  private volatile Answer latest = new Answer(0, 0, 0, 0);

  /** Clusters fit less tightly than groups, since each must lie within one part of the chip. */
  Answer of(CoreKernel kernel, Grid grid, int x, int y, int z, int sharedBytes) {
    Clusters own = kernel.function.clusters();
    int groupSize = x * y * z;
    int clusterSize = own.along(0, grid) * own.along(1, grid) * own.along(2, grid);
    Answer known = latest;
    if (known.groupSize != groupSize
        || known.sharedBytes != sharedBytes
        || known.clusterSize != clusterSize) {
      BackendKernel.Occupancy occupancy = kernel.function.occupancy();
      long groups;
      if (clusterSize > 1 && occupancy != null) {
        int[] cluster = {own.along(0, grid), own.along(1, grid), own.along(2, grid)};
        int[] group = {x, y, z};
        groups =
            (long) clusterSize
                * kernel.program.whileOpen(
                    () -> occupancy.clustersAtOnce(cluster, group, sharedBytes));
      } else {
        groups =
            (long) kernel.program.context.facts.computeUnits()
                * kernel.groupsPerUnit(groupSize, sharedBytes);
      }
      known = new Answer(groupSize, sharedBytes, clusterSize, groups);
      latest = known;
    }
    return known;
  }
}
