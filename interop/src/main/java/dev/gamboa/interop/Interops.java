package dev.gamboa.interop;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.runtime.HandleLease;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The factories behind {@link Interop}'s static methods. */
final class Interops {
  private Interops() {}

  static Interop init(Device device, InteropType type, ForeignRuntime[] preferred) {
    requireNonNull(type, "type");
    if (device.isHost()) {
      return Interop.NONE;
    }
    ForeignRuntime runtime = choose(device.runtimes(), preferred);
    return view(
        type == InteropType.TARGET
            ? HandleLease.ofDevice(device, runtime)
            : HandleLease.ofNewStream(device, runtime));
  }

  static Interop of(DeviceStream stream, ForeignRuntime[] preferred) {
    if (stream.device().isHost()) {
      return Interop.NONE;
    }
    return view(HandleLease.ofStream(stream, choose(HandleLease.runtimesOf(stream), preferred)));
  }

  static Interop adopt(@Nullable Device device, ForeignRuntime runtime, MemorySegment stream) {
    return view(HandleLease.ofAdoptedStream(device, requireNonNull(runtime, "runtime"), stream));
  }

  private static ForeignRuntime choose(List<ForeignRuntime> offered, ForeignRuntime[] preferred) {
    for (ForeignRuntime runtime : preferred) {
      if (offered.contains(runtime)) {
        return runtime;
      }
    }
    return offered.getFirst();
  }

  private static Interop view(HandleLease lease) {
    return view(new LeasedHandles(lease));
  }

  static Interop view(Handles handles) {
    return switch (handles.runtime()) {
      case CUDA -> new InteropObject.OfCuda(handles);
      case CUDA_DRIVER -> new InteropObject.OfCudaDriver(handles);
      case HIP -> new InteropObject.OfHip(handles);
      case HSA -> new InteropObject.OfHsa(handles);
      case OPENCL -> new InteropObject.OfOpenCl(handles);
      case SYCL, LEVEL_ZERO -> throw new AssertionError("No backend offers " + handles.runtime());
    };
  }
}
