package dev.gamboa.internal.backend.cuda;

import static dev.gamboa.internal.backend.cuda.CudaStatus.check;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.bindings.cuda.CUDA_KERNEL_NODE_PARAMS_v2_st;
import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.internal.spi.KernelCall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/** The calls that update a launch in a graph. CUDA 12.0 has them all. */
final class GraphNodes {
  static final boolean UPDATES = Cuda.library().hasSymbol("cuGraphExecKernelNodeSetParams_v2");

  /** 12.3. The older form fails where an edge has data, as after a library's dependent launch. */
  private static final boolean EDGE_DATA = Cuda.library().hasSymbol("cuStreamGetCaptureInfo_v3");

  private GraphNodes() {}

  /** Returns the list and the count of the nodes that end a capture. Any driver with graphs can. */
  static void dependencies(
      MemorySegment stream, MemorySegment list, MemorySegment count, Arena arena) {
    MemorySegment status = arena.allocate(JAVA_INT);
    MemorySegment none = MemorySegment.NULL;
    check(
        EDGE_DATA
            ? Cuda.cuStreamGetCaptureInfo_v3(
                stream, status, none, none, list, arena.allocate(ADDRESS), count)
            : Cuda.cuStreamGetCaptureInfo_v2(stream, status, none, none, list, count),
        "cuStreamGetCaptureInfo");
  }

  static void update(
      MemorySegment executable,
      MemorySegment node,
      CudaProgram.Function function,
      KernelCall call,
      Arena arena) {
    function.allowSharedMemory(call.sharedMemoryBytes());
    MemorySegment launch = CUDA_KERNEL_NODE_PARAMS_v2_st.allocate(arena);
    CUDA_KERNEL_NODE_PARAMS_v2_st.func(launch, MemorySegment.ofAddress(function.address));
    CUDA_KERNEL_NODE_PARAMS_v2_st.gridDimX(launch, (int) call.groupCount(0));
    CUDA_KERNEL_NODE_PARAMS_v2_st.gridDimY(launch, (int) call.groupCount(1));
    CUDA_KERNEL_NODE_PARAMS_v2_st.gridDimZ(launch, (int) call.groupCount(2));
    CUDA_KERNEL_NODE_PARAMS_v2_st.blockDimX(launch, call.groupExtent(0));
    CUDA_KERNEL_NODE_PARAMS_v2_st.blockDimY(launch, call.groupExtent(1));
    CUDA_KERNEL_NODE_PARAMS_v2_st.blockDimZ(launch, call.groupExtent(2));
    CUDA_KERNEL_NODE_PARAMS_v2_st.sharedMemBytes(launch, call.sharedMemoryBytes());
    CUDA_KERNEL_NODE_PARAMS_v2_st.kernelParams(launch, call.table());
    try {
      check(
          Cuda.cuGraphExecKernelNodeSetParams_v2(executable, node, launch),
          "cuGraphExecKernelNodeSetParams");
    } finally {
      Reference.reachabilityFence(call);
    }
  }
}
