package dev.gamboa.cli.check;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropException;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.lang.foreign.MemorySegment;

/** The interop object, under each runtime that the device offers. */
final class InteropCases {
  private InteropCases() {}

  static void properties(Trial trial) {
    trial.onlyInCopyMode("it uses no memory");
    Device device = trial.device;
    if (device.isHost()) {
      try (Interop interop = Interop.init(device, InteropType.TARGETSYNC)) {
        Expect.equal("the host's interop object", interop, Interop.NONE);
      }
    }
    for (ForeignRuntime runtime : device.runtimes()) {
      try (Interop interop = Interop.init(device, InteropType.TARGETSYNC, runtime)) {
        Expect.equal("fr_id", interop.getInt(Property.FR_ID), (long) runtime.id());
        Expect.equal("fr_name", interop.getStr(Property.FR_NAME), runtime.ompName());
        Expect.equal("vendor", interop.getInt(Property.VENDOR), (long) device.vendor().id());
        Expect.equal("device_num", interop.getInt(Property.DEVICE_NUM), (long) device.number());
        Expect.that(interop.getPtr(Property.TARGETSYNC).address() != 0, "targetsync is NULL");
        Expect.refusal(
            "reading fr_name as an integer",
            InteropException.class,
            () -> interop.getInt(Property.FR_NAME));
      }
    }
  }

  static void adopt(Trial trial) {
    trial.onlyOffTheHost("the host has no foreign runtime");
    for (ForeignRuntime runtime : trial.device.runtimes()) {
      DeviceBuffer values = trial.buffer(1, 2, 3);
      try (Interop interop = Interop.of(trial.stream, runtime)) {
        values.usedOn(trial.stream);
        fillThroughHandles(trial.device, interop, values.handle(), Integer.BYTES, (byte) -1);
      }
      Expect.ints("the buffer lent through " + runtime.ompName(), trial.read(values), -1, 2, 3);
    }
  }

  /** Does what a native library would, knowing only the raw stream and the raw memory. */
  static void fillThroughHandles(
      Device device, Interop lent, MemorySegment memory, long bytes, byte value) {
    MemorySegment stream = lent.getPtr(Property.TARGETSYNC);
    try (Interop joined = Interop.adopt(device, lent.foreignRuntime(), stream);
        DeviceBuffer borrowed = joined.stream().borrow(memory, bytes)) {
      joined.stream().fill(borrowed, value);
    }
  }
}
