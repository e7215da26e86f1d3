package dev.gamboa.interop;

import static dev.gamboa.device.ForeignRuntime.OPENCL;
import static dev.gamboa.interop.InteropObject.offering;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import java.lang.foreign.MemorySegment;

/** The handles of OpenCL. They are lent, as {@link Interop} describes: retain what you keep. */
public interface OpenClInterop extends Interop {
  /** Does what {@link Interop#init} does, or throws {@link UnavailableException}. */
  static OpenClInterop init(Device device, InteropType type) {
    return (OpenClInterop) Interop.init(offering(OPENCL, device), type, OPENCL);
  }

  /** Does what {@link Interop#of} does, or throws {@link UnavailableException}. */
  static OpenClInterop of(DeviceStream stream) {
    return (OpenClInterop) Interop.of(offering(OPENCL, stream), OPENCL);
  }

  /** Does what {@link Interop#adopt(ForeignRuntime, MemorySegment)} does, with the same trust. */
  static OpenClInterop adopt(MemorySegment stream) {
    return (OpenClInterop) Interop.adopt(OPENCL, stream);
  }

  /**
   * Joins a stream on a given device, or throws {@link UnavailableException}. Trusts the caller.
   */
  static OpenClInterop adopt(Device device, MemorySegment stream) {
    return (OpenClInterop) Interop.adopt(offering(OPENCL, device), OPENCL, stream);
  }

  /** Returns the {@code cl_platform_id}. */
  MemorySegment platform();

  /** Returns the {@code cl_device_id}. */
  MemorySegment device();

  /** Returns the {@code cl_context}. */
  MemorySegment deviceContext();

  /**
   * Returns the {@code cl_command_queue}; fails with {@link ReturnCode#NO_VALUE} if there is none.
   */
  MemorySegment targetsync();
}
