package dev.gamboa.amd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.util.List;

/** The AMD test devices, of which the first is a gfx90a and the second a gfx942. */
final class AmdDevices {
  private AmdDevices() {}

  static List<Device> all() {
    return Devices.all().stream()
        .filter(device -> device.info().architecture().startsWith("gfx"))
        .toList();
  }

  static Device of(String processor) {
    return all().stream()
        .filter(device -> device.info().architecture().startsWith(processor))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No " + processor + " in " + Devices.diagnose()));
  }

  static Interop open(Device device, ForeignRuntime runtime) {
    Interop io = Interop.init(device, InteropType.TARGETSYNC, runtime);
    assertThat(io.foreignRuntime()).isEqualTo(runtime);
    return io;
  }
}
