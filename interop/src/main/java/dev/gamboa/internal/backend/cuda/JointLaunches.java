package dev.gamboa.internal.backend.cuda;

import static dev.gamboa.internal.backend.cuda.CudaStatus.check;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.cuda.CUlaunchAttribute_st;
import dev.gamboa.bindings.cuda.CUlaunchConfig_st;
import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.internal.backend.common.GrowingScratch;
import dev.gamboa.internal.spi.KernelCall;
import java.lang.foreign.MemorySegment;

/** Cooperative and cluster launches. */
final class JointLaunches {
  private static final long ATTRIBUTES_AT = CUlaunchConfig_st.sizeof();
  private static final long ATTRIBUTE_BYTES = CUlaunchAttribute_st.sizeof();

  private JointLaunches() {}

  static void launch(
      MemorySegment function, KernelCall call, MemorySegment stream, GrowingScratch scratch) {
    if (call.clusterExtent(0) != 0) {
      check(
          Cuda.cuLaunchKernelEx(
              configure(call, stream, scratch), function, call.table(), MemorySegment.NULL),
          "cuLaunchKernelEx");
      return;
    }
    // Drivers before 11.8 have only this one.
    check(
        Cuda.cuLaunchCooperativeKernel(
            function,
            (int) call.groupCount(0),
            (int) call.groupCount(1),
            (int) call.groupCount(2),
            call.groupExtent(0),
            call.groupExtent(1),
            call.groupExtent(2),
            call.sharedMemoryBytes(),
            stream,
            call.table()),
        "cuLaunchCooperativeKernel");
  }

  /** Returns how many clusters of a shape the device runs at once. */
  static int clustersAtOnce(
      MemorySegment function, int[] cluster, int[] group, int sharedBytes, MemorySegment cell) {
    KernelCall one = new KernelCall();
    one.setShape(3, sharedBytes);
    for (int axis = 0; axis < 3; axis++) {
      one.setAxis(axis, cluster[axis], group[axis]);
    }
    one.setJoint(false, cluster[0], cluster[1], cluster[2]);
    MemorySegment config = configure(one, MemorySegment.NULL, new GrowingScratch());
    check(
        Cuda.cuOccupancyMaxActiveClusters(cell, function, config), "cuOccupancyMaxActiveClusters");
    return cell.get(JAVA_INT, 0);
  }

  private static MemorySegment configure(
      KernelCall call, MemorySegment stream, GrowingScratch scratch) {
    MemorySegment config = scratch.atLeast(ATTRIBUTES_AT + 2 * ATTRIBUTE_BYTES);
    CUlaunchConfig_st.gridDimX(config, (int) call.groupCount(0));
    CUlaunchConfig_st.gridDimY(config, (int) call.groupCount(1));
    CUlaunchConfig_st.gridDimZ(config, (int) call.groupCount(2));
    CUlaunchConfig_st.blockDimX(config, call.groupExtent(0));
    CUlaunchConfig_st.blockDimY(config, call.groupExtent(1));
    CUlaunchConfig_st.blockDimZ(config, call.groupExtent(2));
    CUlaunchConfig_st.sharedMemBytes(config, call.sharedMemoryBytes());
    CUlaunchConfig_st.hStream(config, stream);
    config.set(JAVA_LONG, CUlaunchConfig_st.attrs$offset(), config.address() + ATTRIBUTES_AT);
    CUlaunchConfig_st.numAttrs(config, call.isCooperative() ? 2 : 1);
    long cluster = startAttribute(config, 0, Cuda.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION());
    for (int axis = 0; axis < 3; axis++) {
      config.set(JAVA_INT, cluster + (long) axis * Integer.BYTES, call.clusterExtent(axis));
    }
    config.set(JAVA_INT, startAttribute(config, 1, Cuda.CU_LAUNCH_ATTRIBUTE_COOPERATIVE()), 1);
    return config;
  }

  /** Returns where the attribute's value goes. A slice for each would be garbage. */
  private static long startAttribute(MemorySegment config, int index, int id) {
    long start = ATTRIBUTES_AT + index * ATTRIBUTE_BYTES;
    config.set(JAVA_INT, start + CUlaunchAttribute_st.id$offset(), id);
    return start + CUlaunchAttribute_st.value$offset();
  }
}
