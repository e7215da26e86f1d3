package dev.gamboa.reliability;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The base of tests that run on each rig with two streams and a kernel, and must leave nothing. */
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ParameterizedClass(name = "{0}")
@EnumSource(Rig.class)
abstract class RigContract {
  @Parameter Rig rig;
  Device device;
  DeviceStream first;
  DeviceStream second;
  Program program;
  Kernel add;

  @BeforeEach
  void open() {
    device = rig.device();
    first = device.newStream();
    second = device.newStream();
    program = Kernels.load(device);
    add = program.kernel("add");
  }

  @AfterEach
  void leavesNothingBehind() {
    first.close();
    second.close();
    program.close();
    Rig.assertAllClean();
  }
}
