package dev.gamboa.internal.backend.cuda;

import dev.gamboa.bindings.cuda.Cuda;

/** The optional entry points, and the CUDA version that brought each. */
final class CudaFeatures {
  /** 3.2. */
  static final boolean PITCHED_COPIES = Cuda.library().hasSymbol("cuMemcpy2DAsync_v2");

  /** 11.4. */
  static final boolean GRAPHS = Cuda.library().hasSymbol("cuGraphInstantiateWithFlags");

  /** 11.4. It tells the partitions of one card apart. */
  static final boolean UUID_V2 = Cuda.library().hasSymbol("cuDeviceGetUuid_v2");

  /** 11.8. NVIDIA dates this one after {@code cuLaunchKernelEx}, and clusters need both. */
  static final boolean LAUNCH_ATTRIBUTES = Cuda.library().hasSymbol("cuOccupancyMaxActiveClusters");

  /** 12.0. */
  static final boolean STREAM_IDS = Cuda.library().hasSymbol("cuStreamGetId");

  /** 12.4. */
  static final boolean PARAMETER_INFO = Cuda.library().hasSymbol("cuFuncGetParamInfo");

  /** 12.8. */
  static final boolean ELAPSED_TIME_V2 = Cuda.library().hasSymbol("cuEventElapsedTime_v2");

  private CudaFeatures() {}
}
