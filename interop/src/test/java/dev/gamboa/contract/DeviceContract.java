package dev.gamboa.contract;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The base of tests that run on every device found and on the host, and must leave nothing. */
@Timeout(120)
@ParameterizedClass(name = "{0}")
@MethodSource("dev.gamboa.contract.DeviceContract#devicesAndHost")
abstract class DeviceContract {
  @Parameter Device device;
  DeviceStream stream;

  static Stream<Device> devicesAndHost() {
    return Stream.concat(Devices.all().stream(), Stream.of(Devices.host()));
  }

  @BeforeEach
  void openStream() {
    stream = device.newStream();
  }

  @AfterEach
  void leavesNothingBehind() {
    stream.close();
    TestDriver.assertAllClean();
  }
}
