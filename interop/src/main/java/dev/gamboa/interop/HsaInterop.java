package dev.gamboa.interop;

import static dev.gamboa.device.ForeignRuntime.HSA;
import static dev.gamboa.interop.InteropObject.offering;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.UnavailableException;
import java.lang.foreign.MemorySegment;

/** The handles of HSA. They are lent, as {@link Interop} describes. */
public interface HsaInterop extends Interop {
  /** Does what {@link Interop#init} does, or throws {@link UnavailableException}. */
  static HsaInterop init(Device device, InteropType type) {
    return (HsaInterop) Interop.init(offering(HSA, device), type, HSA);
  }

  /** Does what {@link Interop#of} does, or throws {@link UnavailableException}. */
  static HsaInterop of(DeviceStream stream) {
    return (HsaInterop) Interop.of(offering(HSA, stream), HSA);
  }

  /**
   * Joins a stream on a given device, or throws {@link UnavailableException}. Trusts the caller.
   */
  static HsaInterop adopt(Device device, MemorySegment stream) {
    return (HsaInterop) Interop.adopt(offering(HSA, device), HSA, stream);
  }

  /** Returns the {@code hsa_agent_t *}: the address of the agent's handle, not the handle. */
  MemorySegment device();

  /** Returns the {@code hsa_queue_t *}; fails with {@link ReturnCode#NO_VALUE} if there is none. */
  MemorySegment targetsync();
}
