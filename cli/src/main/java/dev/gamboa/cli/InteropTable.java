package dev.gamboa.cli;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.util.List;
import java.util.Optional;

/**
 * A device's interop properties under one runtime.
 *
 * @param problem why the device did not open, in which case there are no readings
 */
record InteropTable(
    ForeignRuntime runtime, List<PropertyReading> readings, Optional<String> problem) {

  /** Opens the device under each of its runtimes, the default first. */
  static List<InteropTable> readAll(Device device) {
    return device.runtimes().stream().map(runtime -> read(device, runtime)).toList();
  }

  private static InteropTable read(Device device, ForeignRuntime runtime) {
    try (Interop interop = Interop.init(device, InteropType.TARGETSYNC, runtime)) {
      return new InteropTable(runtime, PropertyReading.readAll(interop), Optional.empty());
    } catch (DeviceException e) {
      // A card that is full, or held by another process, must not hide the others.
      return new InteropTable(runtime, List.of(), Optional.of(String.valueOf(e.getMessage())));
    }
  }
}
