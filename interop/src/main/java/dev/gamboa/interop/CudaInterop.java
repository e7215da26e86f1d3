package dev.gamboa.interop;

import static dev.gamboa.device.ForeignRuntime.CUDA;
import static dev.gamboa.interop.InteropObject.offering;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import java.lang.foreign.MemorySegment;

/** The handles of the CUDA runtime API. They are lent, as {@link Interop} describes. */
public interface CudaInterop extends Interop {
  /** Does what {@link Interop#init} does, or throws {@link UnavailableException}. */
  static CudaInterop init(Device device, InteropType type) {
    return (CudaInterop) Interop.init(offering(CUDA, device), type, CUDA);
  }

  /** Does what {@link Interop#of} does, or throws {@link UnavailableException}. */
  static CudaInterop of(DeviceStream stream) {
    return (CudaInterop) Interop.of(offering(CUDA, stream), CUDA);
  }

  /** Does what {@link Interop#adopt(ForeignRuntime, MemorySegment)} does, with the same trust. */
  static CudaInterop adopt(MemorySegment stream) {
    return (CudaInterop) Interop.adopt(CUDA, stream);
  }

  /**
   * Joins a stream on a given device, or throws {@link UnavailableException}. Trusts the caller.
   */
  static CudaInterop adopt(Device device, MemorySegment stream) {
    return (CudaInterop) Interop.adopt(offering(CUDA, device), CUDA, stream);
  }

  /** Returns the device ordinal, for {@code cudaSetDevice}. */
  int device();

  /** Returns the {@code cudaStream_t}; fails with {@link ReturnCode#NO_VALUE} if there is none. */
  MemorySegment targetsync();
}
