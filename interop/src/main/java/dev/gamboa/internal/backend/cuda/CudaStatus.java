package dev.gamboa.internal.backend.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.CStrings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Turns a {@code CUresult} into an exception. */
final class CudaStatus {
  private CudaStatus() {}

  static void check(int status, String call) {
    if (status != 0) {
      throw failure(status, call);
    }
  }

  /** Checks a release, which has nothing left to do once the driver is shutting down. */
  static void checkRelease(int status, String call) {
    if (status != Cuda.CUDA_ERROR_DEINITIALIZED()) {
      check(status, call);
    }
  }

  /** Asks the current context, if there is one, whether the error stays with it. */
  static DeviceException failure(int status, String call) {
    return failure(status, call, CudaStatus::askCurrentContext);
  }

  /**
   * @param harmlessCall gives the same status if that stays with the context
   */
  static DeviceException failure(int status, String call, IntSupplier harmlessCall) {
    String name = name(status);
    ForeignRuntime cuda = ForeignRuntime.CUDA;
    if (status == Cuda.CUDA_ERROR_OUT_OF_MEMORY()) {
      return new DeviceOutOfMemoryException(cuda, call, status, name, "");
    }
    String missing = whatIsMissing(status);
    if (missing != null) {
      return new UnavailableException(cuda, call, status, name, missing);
    }
    if (isFatalByContract(status) || harmlessCall.getAsInt() == status) {
      return new DeviceLostException(
          cuda,
          call,
          status,
          name,
          "earlier work may be the cause; the context cannot be used again");
    }
    return new DeviceException(cuda, call, status, name, "");
  }

  private static int askCurrentContext() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment cell = arena.allocate(ADDRESS);
      return Cuda.cuCtxGetCurrent(cell) == 0 && cell.get(ADDRESS, 0).address() != 0
          ? Cuda.cuMemGetInfo_v2(cell, arena.allocate(ADDRESS))
          : 0;
    }
  }

  /** Those that cuda.h says end a context. They also reach calls that have none to ask. */
  private static boolean isFatalByContract(int status) {
    return status == Cuda.CUDA_ERROR_CONTAINED()
        || status == Cuda.CUDA_ERROR_ILLEGAL_ADDRESS()
        || status == Cuda.CUDA_ERROR_LAUNCH_TIMEOUT()
        || status == Cuda.CUDA_ERROR_ASSERT()
        || (status >= Cuda.CUDA_ERROR_HARDWARE_STACK_ERROR()
            && status <= Cuda.CUDA_ERROR_LAUNCH_FAILED())
        || status == Cuda.CUDA_ERROR_TENSOR_MEMORY_LEAK()
        || status == Cuda.CUDA_ERROR_MPS_CLIENT_TERMINATED()
        || status == Cuda.CUDA_ERROR_EXTERNAL_DEVICE();
  }

  private static @Nullable String whatIsMissing(int status) {
    if (status == Cuda.CUDA_ERROR_STUB_LIBRARY()) {
      return "this libcuda is the toolkit's stub for linking; install the NVIDIA driver";
    } else if (status == Cuda.CUDA_ERROR_NO_DEVICE()) {
      return "no NVIDIA GPU is visible";
    } else if (status == Cuda.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH()
        || status == Cuda.CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE()) {
      return "libcuda and the kernel module are of different versions; reboot, or reinstall the driver";
    }
    return status == Cuda.CUDA_ERROR_NOT_SUPPORTED() ? "" : null;
  }

  static String name(int status) {
    // The stub fails cuGetErrorName too.
    if (status == Cuda.CUDA_ERROR_STUB_LIBRARY()) {
      return "CUDA_ERROR_STUB_LIBRARY";
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(ADDRESS);
      return Cuda.cuGetErrorName(status, text) == 0
          ? CStrings.read(text.get(ADDRESS, 0), "unknown CUresult")
          : nameInRuntimeApi(status);
    }
  }

  /** The runtime API numbers its errors as the driver does, and has a few more. */
  private static String nameInRuntimeApi(int status) {
    return switch (status) {
      case 9 -> "cudaErrorInvalidConfiguration";
      case 12 -> "cudaErrorInvalidPitchValue";
      case 13 -> "cudaErrorInvalidSymbol";
      case 17 -> "cudaErrorInvalidDevicePointer";
      case 21 -> "cudaErrorInvalidMemcpyDirection";
      case 35 -> "cudaErrorInsufficientDriver";
      case 98 -> "cudaErrorInvalidDeviceFunction";
      default -> "unknown CUresult";
    };
  }
}
