package dev.gamboa.interop;

import static dev.gamboa.device.ForeignRuntime.HIP;
import static dev.gamboa.interop.InteropObject.offering;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import java.lang.foreign.MemorySegment;

/**
 * The handles of HIP, which on an NVIDIA device are the CUDA driver's. They are lent, as {@link
 * Interop} describes.
 */
public interface HipInterop extends Interop {
  /** Does what {@link Interop#init} does, or throws {@link UnavailableException}. */
  static HipInterop init(Device device, InteropType type) {
    return (HipInterop) Interop.init(offering(HIP, device), type, HIP);
  }

  /** Does what {@link Interop#of} does, or throws {@link UnavailableException}. */
  static HipInterop of(DeviceStream stream) {
    return (HipInterop) Interop.of(offering(HIP, stream), HIP);
  }

  /** Does what {@link Interop#adopt(ForeignRuntime, MemorySegment)} does, with the same trust. */
  static HipInterop adopt(MemorySegment stream) {
    return (HipInterop) Interop.adopt(HIP, stream);
  }

  /**
   * Joins a stream on a given device, or throws {@link UnavailableException}. Trusts the caller.
   */
  static HipInterop adopt(Device device, MemorySegment stream) {
    return (HipInterop) Interop.adopt(offering(HIP, device), HIP, stream);
  }

  /** Returns the {@code hipDevice_t}. */
  int device();

  /** Returns the {@code hipCtx_t}. */
  MemorySegment deviceContext();

  /** Returns the {@code hipStream_t}; fails with {@link ReturnCode#NO_VALUE} if there is none. */
  MemorySegment targetsync();
}
