package dev.gamboa.cli.check;

import dev.gamboa.device.Device;
import dev.gamboa.device.ForeignRuntime;
import java.util.List;

/** What a bug report needs to know of a device. */
record DeviceLabel(
    int number,
    String name,
    boolean host,
    List<String> runtimes,
    String platformName,
    String driverVersion) {

  static DeviceLabel of(Device device) {
    return new DeviceLabel(
        device.number(),
        device.name(),
        device.isHost(),
        device.runtimes().stream().map(ForeignRuntime::ompName).toList(),
        device.info().platform().name(),
        device.info().driverVersion());
  }

  String heading() {
    return host ? "Host" : "Device " + number;
  }
}
