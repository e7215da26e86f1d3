package dev.gamboa.reliability;

import dev.gamboa.Threads;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.runtime.DeviceRegistry;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.Property;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A backend on a driver that tests control, with the statuses that it can be made to return. */
enum Rig {
  CUDA("cuda", ForeignRuntime.CUDA, 999, 2, 700, "cuEventRecord", "cuEventQuery"),
  HIP("hip", ForeignRuntime.HIP, 999, 2, 700, "hipEventRecord", "hipEventQuery"),

  /** ROCr without HIP. Its events are signals, whose calls return no status to fail. */
  HSA("hsa", ForeignRuntime.HSA, 0x1000, 0x1008, 0x1026, null, null),
  OPENCL(
      "opencl",
      ForeignRuntime.OPENCL,
      -30,
      -4,
      -14,
      "clEnqueueMarkerWithWaitList",
      "clGetEventInfo");

  final ForeignRuntime runtime;
  final int passingError;
  final int outOfMemory;
  final int stickyError;
  final String eventRecord;
  final String eventQuery;
  private final String library;

  Rig(
      String library,
      ForeignRuntime runtime,
      int passingError,
      int outOfMemory,
      int stickyError,
      String eventRecord,
      String eventQuery) {
    this.library = library;
    this.runtime = runtime;
    this.passingError = passingError;
    this.outOfMemory = outOfMemory;
    this.stickyError = stickyError;
    this.eventRecord = eventRecord;
    this.eventQuery = eventQuery;
  }

  TestDriver driver() {
    return TestDriver.named(library);
  }

  Device device() {
    return devices().getFirst();
  }

  List<Device> devices() {
    return this == HSA ? HsaAlone.DEVICES : among(Devices.all());
  }

  private static final class HsaAlone {
    static final List<Device> DEVICES = HSA.freshRegistry().devices();
  }

  /** Checks that nothing is left on any rig, and that no driver saw a rule broken. */
  static void assertAllClean() {
    HSA.devices().forEach(Device::trim);
    TestDriver.assertAllClean();
  }

  /** Returns another device: the driver's second where it has one, else one of another driver. */
  Device neighbour() {
    List<Device> own = devices();
    return own.size() > 1 ? own.getLast() : CUDA.device();
  }

  /** Returns the device as a new process would see it, so that losing it spoils no other test. */
  Device freshDevice() {
    return among(freshRegistry().devices()).getFirst();
  }

  /** Lists this backend's devices again, which the public API does once in a process. */
  DeviceRegistry freshRegistry() {
    // The usual list has to be made before the setting changes.
    var _ = Devices.all();
    System.setProperty("gamboa.runtimes", runtime.ompName());
    try {
      return new DeviceRegistry();
    } finally {
      System.clearProperty("gamboa.runtimes");
    }
  }

  List<Device> among(List<Device> devices) {
    return devices.stream().filter(device -> device.runtimes().getFirst() == runtime).toList();
  }

  /** Keeps a stream's later work from running until the result is closed. */
  TestDriver.Gate hold(DeviceStream stream) {
    return driver().hold(handleOf(stream));
  }

  /** Does the same behind work that has not run yet. */
  TestDriver.Gate holdWithNoWait(DeviceStream stream) {
    return driver().hold(Interop.of(stream).getPtr(Property.TARGETSYNC));
  }

  /** Waits for a stream, and returns its native handle. */
  static MemorySegment handleOf(DeviceStream stream) {
    try (Interop io = Interop.of(stream)) {
      return io.getPtr(Property.TARGETSYNC);
    }
  }

  /** Lets the device catch up, as a real one does by itself, without telling the library. */
  static void catchUp(DeviceStream... streams) {
    for (DeviceStream stream : streams) {
      ((Timeline.Holder) stream).timeline().queue.synchronize();
    }
  }

  void awaitBlockedThreads(int count) {
    Threads.until(() -> driver().blockedThreads() >= count);
  }
}
