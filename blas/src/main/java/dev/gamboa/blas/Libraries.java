package dev.gamboa.blas;

import static java.util.Objects.requireNonNull;

import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.blas.generated.Clblast;
import dev.gamboa.blas.generated.Cublas;
import dev.gamboa.blas.generated.Hipblas;
import dev.gamboa.device.Device;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Chooses a device's library, and keeps one open for as long as a {@link Blas} uses it. */
final class Libraries {
  private record Shared(Library library, int users) {}

  /** Guarded by the class. */
  private static final Map<Device, Shared> OPEN = new HashMap<>();

  private Libraries() {}

  static Optional<NativeLibrary> nativeFor(Device device) {
    return device.isHost()
        ? Optional.empty()
        : switch (device.runtimes().getFirst()) {
          case CUDA, CUDA_DRIVER -> Optional.of(Cublas.library());
          case HIP -> Optional.of(Hipblas.library());
          case OPENCL -> Optional.of(Clblast.library());
          default -> Optional.empty();
        };
  }

  static synchronized Library acquire(Device device) {
    Shared known = OPEN.get(device);
    Shared now =
        known == null ? new Shared(open(device), 1) : new Shared(known.library, known.users + 1);
    OPEN.put(device, now);
    return now.library;
  }

  static void release(Device device) {
    Shared known;
    synchronized (Libraries.class) {
      known = requireNonNull(OPEN.remove(device));
      if (known.users > 1) {
        OPEN.put(device, new Shared(known.library, known.users - 1));
        return;
      }
    }
    known.library.close();
  }

  private static Library open(Device device) {
    NativeLibrary file =
        nativeFor(device)
            .orElseThrow(
                () ->
                    new UnavailableException(
                        null, "BLAS needs a CUDA, HIP or OpenCL device, not " + device));
    ForeignRuntime runtime = device.runtimes().getFirst();
    if (!file.isAvailable()) {
      throw new UnavailableException(runtime, file.failure().orElseThrow());
    }
    return switch (runtime) {
      case OPENCL -> new OpenClLibrary(device);
      case HIP -> new ColumnMajorLibrary(device, new HipDialect());
      default -> new ColumnMajorLibrary(device, new CudaDialect());
    };
  }
}
