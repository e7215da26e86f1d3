package dev.gamboa.blas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import java.util.List;
import java.util.stream.Stream;

/** One device for each runtime that the run expects. Finding none for one of them is a failure. */
final class TestDevices {
  static final boolean LONG = Boolean.getBoolean("gamboa.test.long");

  private static final String POCL = "Portable Computing Language";

  private TestDevices() {}

  static List<Device> all() {
    return Stream.of(System.getProperty("gamboa.test.expect", "opencl").split(",", -1))
        .filter(runtime -> !runtime.equals("hsa"))
        .map(TestDevices::of)
        .toList();
  }

  static List<Device> withStandIns() {
    return all().stream().filter(device -> !isOpenCl(device)).toList();
  }

  static Device of(String runtime) {
    String platform = System.getProperty("gamboa.test.platform", POCL);
    List<Device> found =
        Devices.all().stream()
            .filter(device -> device.runtimes().getFirst().ompName().equals(runtime))
            .filter(device -> !isOpenCl(device) || device.info().platform().name().equals(platform))
            .toList();
    assertThat(found).as("devices of " + runtime).isNotEmpty();
    return found.getLast();
  }

  static boolean isPocl(Device device) {
    return device.info().platform().name().equals(POCL);
  }

  static boolean isOpenCl(Device device) {
    return device.runtimes().contains(ForeignRuntime.OPENCL);
  }
}
