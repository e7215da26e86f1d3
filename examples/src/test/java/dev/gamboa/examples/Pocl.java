package dev.gamboa.examples;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;

/** The device for tests that run in the test runner's JVM. */
public final class Pocl {
  private Pocl() {}

  public static Device device() {
    return Devices.all().stream()
        .filter(device -> device.info().platform().name().equals("Portable Computing Language"))
        .findFirst()
        .orElseThrow(() -> new AssertionError("PoCL is not installed; run ./test.sh"));
  }
}
