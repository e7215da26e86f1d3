package dev.gamboa.interop;

import static dev.gamboa.device.ForeignRuntime.CUDA_DRIVER;
import static dev.gamboa.interop.InteropObject.offering;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import java.lang.foreign.MemorySegment;

/** The handles of the CUDA driver API. They are lent, as {@link Interop} describes. */
public interface CudaDriverInterop extends Interop {
  /** Does what {@link Interop#init} does, or throws {@link UnavailableException}. */
  static CudaDriverInterop init(Device device, InteropType type) {
    return (CudaDriverInterop) Interop.init(offering(CUDA_DRIVER, device), type, CUDA_DRIVER);
  }

  /** Does what {@link Interop#of} does, or throws {@link UnavailableException}. */
  static CudaDriverInterop of(DeviceStream stream) {
    return (CudaDriverInterop) Interop.of(offering(CUDA_DRIVER, stream), CUDA_DRIVER);
  }

  /** Does what {@link Interop#adopt(ForeignRuntime, MemorySegment)} does, with the same trust. */
  static CudaDriverInterop adopt(MemorySegment stream) {
    return (CudaDriverInterop) Interop.adopt(CUDA_DRIVER, stream);
  }

  /**
   * Joins a stream on a given device, or throws {@link UnavailableException}. Trusts the caller.
   */
  static CudaDriverInterop adopt(Device device, MemorySegment stream) {
    return (CudaDriverInterop) Interop.adopt(offering(CUDA_DRIVER, device), CUDA_DRIVER, stream);
  }

  /** Returns the {@code CUdevice}. */
  int device();

  /** Returns the {@code CUcontext}. This library leaves it current on no thread. */
  MemorySegment deviceContext();

  /** Returns the {@code CUstream}; fails with {@link ReturnCode#NO_VALUE} if there is none. */
  MemorySegment targetsync();
}
