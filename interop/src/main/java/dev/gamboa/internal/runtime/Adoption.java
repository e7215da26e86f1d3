package dev.gamboa.internal.runtime;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.spi.StreamOrigin;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Finds the device and context of someone else's stream, and joins it there. */
final class Adoption {
  private Adoption() {}

  static CoreStream adopt(
      @Nullable CoreDevice named, ForeignRuntime runtime, MemorySegment handle) {
    Validate.isTrue(handle.isNative(), "A stream handle cannot be a heap segment");
    MemorySegment stream = MemorySegment.ofAddress(handle.address());
    for (CoreDevice device : candidates(named, runtime)) {
      StreamOrigin origin = device.hardware().originOf(runtime, stream);
      if (origin != null) {
        Context context = retainContext(device, origin, named != null);
        try {
          return CoreStream.adopt(context, runtime, stream);
        } finally {
          context.state.release();
        }
      }
    }
    throw new IllegalArgumentException(
        "The "
            + runtime.ompName()
            + " stream is not of "
            + (named == null ? "any device in Devices.all()" : named));
  }

  private static List<CoreDevice> candidates(@Nullable CoreDevice named, ForeignRuntime runtime) {
    if (named != null) {
      Validate.isTrue(
          named.runtimes().contains(runtime),
          "%s offers %s, not %s",
          named,
          named.runtimes(),
          runtime);
      return List.of(named);
    }
    List<CoreDevice> devices = DeviceRegistry.get().offering(runtime);
    if (devices.isEmpty()) {
      throw new UnavailableException(
          runtime, "No device offers " + runtime.ompName() + "; Devices.diagnose() tells why");
    }
    // Either vendor's driver would take the other's handle for a pointer of its own.
    Validate.isTrue(
        runtime != ForeignRuntime.HIP
            || devices.stream().map(CoreDevice::vendor).distinct().count() == 1,
        "A hip stream may be of an NVIDIA or an AMD device here; use adopt(device, runtime,"
            + " stream)");
    return devices;
  }

  private static Context retainContext(CoreDevice device, StreamOrigin origin, boolean named) {
    return switch (origin) {
      case StreamOrigin.Foreign foreign -> device.listed().retainForeign(foreign);
      case StreamOrigin.Primary _ -> device.listed().context();
      case StreamOrigin.Untold(String what) -> {
        Validate.isTrue(
            named, "%s does not tell its device; use adopt(device, runtime, stream)", what);
        device.context().state.retain();
        yield device.context();
      }
    };
  }
}
