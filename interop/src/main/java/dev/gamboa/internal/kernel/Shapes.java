package dev.gamboa.internal.kernel;

import dev.gamboa.device.Device;
import dev.gamboa.device.Grid;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.spi.Clusters;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.KernelCall;
import java.util.List;

/** Turns a grid into groups that a kernel and its device can run. */
final class Shapes {
  private static final String AXES = "xyz";

  private Shapes() {}

  /** Writes the shape into the call, or throws and leaves it as it was. */
  static void resolve(Grid grid, CoreKernel kernel, KernelCall call) {
    DeviceFacts device = kernel.program.context.facts;
    Clusters clusters = kernel.function.clusters();
    if (grid.clusterSize(0) != 0 || clusters.required()) {
      checkClusters(grid, kernel, device, clusters);
    }
    int limit = kernel.maxGroupSize();
    int x = groupExtent(grid, kernel, device, 0, limit);
    int y = groupExtent(grid, kernel, device, 1, limit / x);
    int z = groupExtent(grid, kernel, device, 2, limit / x / y);
    if ((long) x * y * z > limit) {
      throw refusal(
          grid,
          kernel,
          "a group of " + (long) x * y * z + " work-items",
          limit,
          "the kernel's maxGroupSize");
    }
    int sharedBytes = sharedBytes(grid, kernel, device);
    long across = groupCount(grid, kernel, device, 0, x);
    long down = groupCount(grid, kernel, device, 1, y);
    long deep = groupCount(grid, kernel, device, 2, z);
    if (overflows(across * x, down * y, deep * z)) {
      throw refusal(
          grid,
          kernel,
          "more work-items than a long can count",
          Long.MAX_VALUE,
          "work-items in a grid");
    }
    if (grid.isCooperative()) {
      checkCooperative(grid, kernel, across * down * deep, x, y, z, sharedBytes);
    }
    LocalMemory.assign(grid, kernel, call);
    call.setShape(Math.max(grid.dimensions(), z > 1 ? 3 : y > 1 ? 2 : 1), sharedBytes);
    boolean counted = clusters.counted();
    call.setAxis(0, counted ? across / clusters.along(0, grid) : across, x);
    call.setAxis(1, counted ? down / clusters.along(1, grid) : down, y);
    call.setAxis(2, counted ? deep / clusters.along(2, grid) : deep, z);
    if (clusters.size().isEmpty()) {
      call.setJoint(
          grid.isCooperative(), grid.clusterSize(0), grid.clusterSize(1), grid.clusterSize(2));
    } else {
      // The driver reads them from the kernel.
      call.setJoint(grid.isCooperative(), 0, 0, 0);
    }
  }

  private static void checkCooperative(
      Grid grid, CoreKernel kernel, long groups, int x, int y, int z, int sharedBytes) {
    if (!kernel.program.context.facts.launchesCooperatively()) {
      throw lacking(grid, kernel, "cooperative launches, which take CUDA or a recent HIP");
    }
    Residence.Answer most = kernel.residence.of(kernel, grid, x, y, z, sharedBytes);
    if (groups > most.groups()) {
      throw refusal(
          grid,
          kernel,
          groups + " groups at once",
          most.groups(),
          most.inClusters()
              ? "the groups of the clusters that fit on the device"
              : "computeUnits times groupsPerUnit");
    }
  }

  private static void checkClusters(
      Grid grid, CoreKernel kernel, DeviceFacts device, Clusters own) {
    int limit = device.maxClusterSize();
    if (limit == 0) {
      throw lacking(
          grid, kernel, "clusters, which take CUDA 11.8 and compute capability 9.0 or later");
    }
    boolean asked = grid.clusterSize(0) != 0;
    for (int axis = 0; axis < 3; axis++) {
      if (asked ? grid.clusterSize(axis) != own.along(axis, grid) : own.size().isEmpty()) {
        throw new IllegalArgumentException(
            "%s requires clusters%s, which %s does not have"
                .formatted(kernel.name(), asked ? " of " + own.size() : "", grid));
      }
    }
    long face = (long) grid.clusterSize(0) * grid.clusterSize(1);
    if (own.size().isEmpty() && (face > limit || face * grid.clusterSize(2) > limit)) {
      throw refusal(grid, kernel, "larger clusters", limit, "groups in a cluster");
    }
  }

  private static UnavailableException lacking(Grid grid, CoreKernel kernel, String feature) {
    Device device = kernel.program.context.device;
    return new UnavailableException(
        device.runtimes().getFirst(),
        "Cannot launch %s on %s: %s has no %s".formatted(kernel.name(), grid, device, feature));
  }

  private static boolean overflows(long x, long y, long z) {
    return y > 0 && z > 0 && (y | z) > 1 && x > Long.MAX_VALUE / y / z;
  }

  private static int groupExtent(
      Grid grid, CoreKernel kernel, DeviceFacts device, int axis, int room) {
    int asked = grid.groupSize(axis);
    int limit = device.maxGroupExtent(axis);
    List<Integer> required = kernel.facts.requiredGroup();
    if (!required.isEmpty()) {
      if (asked != 0 && asked != required.get(axis)) {
        throw new IllegalArgumentException(
            "%s requires groups of %s, which %s does not have"
                .formatted(kernel.name(), required, grid));
      }
      return required.get(axis);
    }
    if (asked == 0) {
      return GroupChoice.extent(grid, kernel.function.clusters(), device, axis, room);
    }
    if (asked > limit) {
      throw refusal(
          grid,
          kernel,
          asked + " work-items along a group's " + AXES.charAt(axis),
          limit,
          "maxGroupExtent");
    }
    return asked;
  }

  private static long groupCount(
      Grid grid, CoreKernel kernel, DeviceFacts device, int axis, int extent) {
    Clusters clusters = kernel.function.clusters();
    long count = GroupChoice.count(grid, clusters, axis, extent);
    long limit = Math.min(device.maxGroupCount(axis), device.gridLimits().workItems() / extent);
    if (count > limit) {
      throw refusal(
          grid, kernel, count + " groups along " + AXES.charAt(axis), limit, "maxGroupCount");
    }
    int cluster = clusters.along(axis, grid);
    if (cluster > 1 && count % cluster != 0) {
      throw notWhole(grid, kernel, axis, "clusters of " + cluster + " groups");
    }
    if (grid.isExact() && count * extent != grid.extent(axis)) {
      throw notWhole(
          grid,
          kernel,
          axis,
          (cluster > 1 ? "clusters of " : "groups of ") + (long) cluster * extent + " work-items");
    }
    return count;
  }

  private static IllegalArgumentException notWhole(
      Grid grid, CoreKernel kernel, int axis, String parts) {
    return new IllegalArgumentException(
        "%s on %s has %d along %s, which is no whole number of %s"
            .formatted(kernel.name(), grid, grid.extent(axis), AXES.charAt(axis), parts));
  }

  private static int sharedBytes(Grid grid, CoreKernel kernel, DeviceFacts device) {
    long dynamic = LocalMemory.bytes(grid, kernel);
    long bytes = kernel.facts.staticLocalBytes() + dynamic;
    if (bytes > device.localMemoryBytes()) {
      throw refusal(
          grid,
          kernel,
          bytes + " bytes of local memory",
          device.localMemoryBytes(),
          "localMemoryBytes");
    }
    return (int) dynamic;
  }

  private static IllegalArgumentException refusal(
      Grid grid, CoreKernel kernel, String need, long limit, String limitName) {
    return new IllegalArgumentException(
        "%s on %s needs %s, but the limit is %s (%s)"
            .formatted(kernel.name(), grid, need, limit, limitName));
  }
}
