package dev.gamboa.internal.runtime;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.spi.StreamOrigin;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Finds the device and context of someone else's stream, and joins it there. */
final class Adoption {
  private static final Set<ForeignRuntime> HAVE_DEFAULT_STREAMS =
      Set.of(ForeignRuntime.CUDA, ForeignRuntime.CUDA_DRIVER, ForeignRuntime.HIP);

  /** Which device to ask first, since each that is asked costs driver calls. Only a hint. */
  private static int lastOwner;

  private Adoption() {}

  static CoreStream adopt(
      @Nullable CoreDevice named, ForeignRuntime runtime, MemorySegment handle) {
    Validate.isTrue(handle.isNative(), "A stream handle cannot be a heap segment");
    MemorySegment stream = MemorySegment.ofAddress(handle.address());
    boolean isDefault =
        HAVE_DEFAULT_STREAMS.contains(runtime) && StreamOrigin.isDefaultStream(stream);
    if (isDefault && stream.address() == StreamOrigin.PER_THREAD_STREAM) {
      Validate.validState(
          !Thread.currentThread().isVirtual(),
          "A virtual thread has no per-thread default stream; adopt it on a platform thread");
    }
    Context context = retainContext(named, runtime, stream, isDefault);
    try {
      return CoreStream.adopt(context, runtime, stream);
    } finally {
      context.state.release();
    }
  }

  private static Context retainContext(
      @Nullable CoreDevice named, ForeignRuntime runtime, MemorySegment stream, boolean isDefault) {
    List<CoreDevice> candidates = candidates(named, runtime);
    for (int i = 0, first = lastOwner; i < candidates.size(); i++) {
      int index = (first + i) % candidates.size();
      CoreDevice device = candidates.get(index);
      StreamOrigin origin = device.hardware().originOf(runtime, stream);
      // A caller who names another card than the current one, or an adopted context, means that.
      if (isDefault && named != null && (origin == null || !named.listed().equals(named))) {
        return retained(named);
      }
      if (origin == null) {
        continue;
      }
      if (named == null) {
        lastOwner = index;
      }
      return switch (origin) {
        case StreamOrigin.Unbound _ -> retained(candidates.getFirst());
        case StreamOrigin.Foreign foreign -> device.listed().retainForeign(foreign);
        case StreamOrigin.Primary _ -> retained(device.listed());
        case StreamOrigin.Untold(String what) -> {
          Validate.isTrue(
              named != null,
              "%s does not tell its device; use adopt(device, runtime, stream)",
              what);
          yield retained(device);
        }
      };
    }
    throw new IllegalArgumentException(
        "The %s stream is not of %s"
            .formatted(runtime.ompName(), named == null ? "any device in Devices.all()" : named));
  }

  private static Context retained(CoreDevice device) {
    device.context().state.retain();
    return device.context();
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
}
