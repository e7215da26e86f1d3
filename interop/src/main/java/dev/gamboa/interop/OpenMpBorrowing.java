package dev.gamboa.interop;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.runtime.HandleLease;
import dev.gamboa.interop.OpenMpObject.Answer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.Validate;

/** Finds our device and stream behind a native OpenMP object. */
final class OpenMpBorrowing {
  private OpenMpBorrowing() {}

  static Interop borrow(SymbolLookup library, MemorySegment handle) {
    Validate.isTrue(handle.isNative(), "An omp_interop_t cannot be a heap segment");
    var object = new OpenMpObject(library, handle);
    // LLVM's routines crash on omp_interop_none.
    if (handle.address() == 0) {
      return Interop.NONE;
    }
    ForeignRuntime runtime = runtimeOf(object);
    Answer stream = object.pointer(Property.TARGETSYNC);
    if (!stream.exists()) {
      return InteropObject.view(HandleLease.ofCopied(handlesOf(object, runtime)));
    }
    // An HSA queue does not tell its device, nor a default stream, nor a hip stream its maker.
    boolean tellsDevice =
        runtime != ForeignRuntime.HSA && runtime != ForeignRuntime.HIP && stream.value() != 0;
    MemorySegment theirs = MemorySegment.ofAddress(stream.value());
    return tellsDevice
        ? Interop.adopt(runtime, theirs)
        : Interop.adopt(deviceOf(object, runtime), runtime, theirs);
  }

  private static ForeignRuntime runtimeOf(OpenMpObject object) {
    long id = object.integer(Property.FR_ID).required();
    return Stream.of(ForeignRuntime.values())
        .filter(runtime -> runtime.id() == id)
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("The object has the unknown fr_id " + id));
  }

  private static HandleLease.Table handlesOf(OpenMpObject object, ForeignRuntime runtime) {
    Device device = deviceOf(object, runtime);
    boolean hasContext = runtime != ForeignRuntime.CUDA && runtime != ForeignRuntime.HSA;
    Answer deviceHandle =
        numbersDevices(runtime) ? object.integer(Property.DEVICE) : object.pointer(Property.DEVICE);
    return new HandleLease.Table(
        runtime,
        device,
        MemorySegment.ofAddress(
            runtime == ForeignRuntime.OPENCL ? object.pointer(Property.PLATFORM).required() : 0),
        MemorySegment.ofAddress(deviceHandle.required()),
        MemorySegment.ofAddress(
            hasContext ? object.pointer(Property.DEVICE_CONTEXT).required() : 0));
  }

  private static boolean numbersDevices(ForeignRuntime runtime) {
    return runtime != ForeignRuntime.HSA && runtime != ForeignRuntime.OPENCL;
  }

  /** Goes by the device's handle: GCC's device_num counts only one maker's devices. */
  private static Device deviceOf(OpenMpObject object, ForeignRuntime runtime) {
    List<Device> offering =
        Devices.all().stream().filter(device -> device.runtimes().contains(runtime)).toList();
    if (offering.isEmpty()) {
      throw new UnavailableException(
          runtime, "No device offers " + runtime.ompName() + "; Devices.diagnose() tells why");
    }
    return (numbersDevices(runtime)
            ? byOrdinal(object, offering)
            : byHandle(object, runtime, offering))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The " + runtime.ompName() + " object is not of any device in Devices.all()"));
  }

  /** Counts along the list, because asking each device would create its primary context. */
  private static Optional<Device> byOrdinal(OpenMpObject object, List<Device> offering) {
    // Both makers offer hip. Newer runtimes give their own vendor id, which then narrows nothing.
    long vendor = object.integer(Property.VENDOR).value();
    List<Device> ofVendor =
        offering.stream().filter(device -> device.vendor().id() == vendor).toList();
    List<Device> devices = ofVendor.isEmpty() ? offering : ofVendor;
    long ordinal = object.integer(Property.DEVICE).required();
    return ordinal >= 0 && ordinal < devices.size()
        ? Optional.of(devices.get((int) ordinal))
        : Optional.empty();
  }

  private static Optional<Device> byHandle(
      OpenMpObject object, ForeignRuntime runtime, List<Device> offering) {
    long wanted = identity(runtime, object.pointer(Property.DEVICE).required());
    for (Device device : offering) {
      try (Interop io = Interop.init(device, InteropType.TARGET, runtime)) {
        if (identity(runtime, io.getPtr(Property.DEVICE).address()) == wanted) {
          return Optional.of(device);
        }
      }
    }
    return Optional.empty();
  }

  /**
   * HSA's device is the address of a copy of the agent's handle, and each side has its own copy.
   */
  private static long identity(ForeignRuntime runtime, long device) {
    return runtime == ForeignRuntime.HSA && device != 0
        ? MemorySegment.ofAddress(device).reinterpret(Long.BYTES).get(JAVA_LONG, 0)
        : device;
  }
}
