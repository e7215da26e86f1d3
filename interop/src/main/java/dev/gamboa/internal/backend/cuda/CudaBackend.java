package dev.gamboa.internal.backend.cuda;

import static dev.gamboa.internal.backend.cuda.CudaStatus.check;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.nvrtc.Nvrtc;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.Libraries;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.Backend;
import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.Discovery;
import dev.gamboa.internal.spi.LibraryFacts;
import dev.gamboa.internal.spi.PlatformFacts;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Finds NVIDIA devices. */
public final class CudaBackend implements Backend {
  /** All that is called without asking first. Every driver since CUDA 11.0 has these. */
  private static final String REQUIRED =
      """
      cuInit cuDriverGetVersion cuGetErrorName cuDeviceGetCount cuDeviceGet cuDeviceGetName
      cuDeviceGetAttribute cuDeviceTotalMem_v2 cuDevicePrimaryCtxRetain cuDevicePrimaryCtxRelease_v2
      cuDevicePrimaryCtxGetState cuCtxPushCurrent_v2 cuCtxPopCurrent_v2 cuCtxGetDevice
      cuCtxGetCurrent cuCtxSynchronize cuThreadExchangeStreamCaptureMode cuStreamCreate cuStreamDestroy_v2
      cuStreamSynchronize cuStreamIsCapturing cuStreamGetCtx cuStreamWaitEvent cuEventCreate
      cuEventDestroy_v2 cuEventRecord cuEventQuery cuEventSynchronize cuMemAlloc_v2 cuMemFree_v2
      cuMemAllocManaged cuMemHostAlloc cuMemFreeHost cuMemHostRegister_v2 cuMemHostUnregister
      cuMemHostGetDevicePointer_v2 cuMemcpyAsync cuMemsetD8Async cuModuleLoadDataEx cuModuleUnload
      cuModuleGetFunction cuFuncGetAttribute cuFuncSetAttribute cuLaunchKernel cuDeviceGetUuid
      cuStreamQuery cuMemcpyHtoDAsync_v2 cuMemcpyDtoHAsync_v2
      cuPointerGetAttributes cuDeviceCanAccessPeer cuCtxEnablePeerAccess cuMemGetInfo_v2
      cuModuleGetGlobal_v2 cuOccupancyMaxActiveBlocksPerMultiprocessor cuOccupancyMaxPotentialBlockSize
      """;

  @Override
  public ForeignRuntime runtime() {
    return ForeignRuntime.CUDA;
  }

  @Override
  public Discovery discover() {
    Libraries.require(runtime(), Cuda.library(), REQUIRED);
    int status = Cuda.cuInit(0);
    if (status != 0) {
      // No other call may be made yet.
      throw CudaStatus.failure(status, "cuInit", () -> 0);
    }
    MemorySegment cell = Scratch.ofThread();
    check(Cuda.cuDriverGetVersion(cell), "cuDriverGetVersion");
    int version = cell.get(JAVA_INT, 0);
    var platform =
        new PlatformFacts(
            "CUDA", "NVIDIA", version / 1000 + "." + version % 1000 / 10, "", List.of());
    check(Cuda.cuDeviceGetCount(cell), "cuDeviceGetCount");
    int count = cell.get(JAVA_INT, 0);
    List<BackendDevice> devices = new ArrayList<>();
    for (int ordinal = 0; ordinal < count; ordinal++) {
      check(Cuda.cuDeviceGet(cell, ordinal), "cuDeviceGet");
      devices.add(new CudaDevice(cell.get(JAVA_INT, 0), platform));
    }
    return new Discovery(List.of(platform), devices, count == 0 ? "No NVIDIA GPU is visible" : "");
  }

  @Override
  public List<LibraryFacts> libraries() {
    return List.of(Libraries.facts(Cuda.library()), Libraries.facts(Nvrtc.library()));
  }
}
