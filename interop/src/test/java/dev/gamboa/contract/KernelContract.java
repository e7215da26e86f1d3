package dev.gamboa.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.UnavailableException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The base of tests that run on every device found, with the suite's kernels compiled. */
@Timeout(120)
@ParameterizedClass(name = "{0}")
@MethodSource("dev.gamboa.device.Devices#all")
abstract class KernelContract {
  @Parameter Device device;
  DeviceStream stream;
  private Program program;

  Kernel kernel(String name) {
    if (program == null) {
      program = device.compile(Data.KERNELS);
    }
    return program.kernel(name);
  }

  /** Returns whether the device has what these OpenCL extensions stand for; a native GPU does. */
  boolean hasExtensions(String... names) {
    return !device.runtimes().contains(ForeignRuntime.OPENCL)
        || device.info().extensions().containsAll(List.of(names));
  }

  /** Aborts the test on a device that has no managed memory. */
  SharedBuffer managedIfPossible(long byteSize) {
    try {
      return device.allocateManaged(byteSize);
    } catch (UnavailableException e) {
      return Assumptions.abort(e.getMessage());
    }
  }

  @BeforeEach
  void openStream() {
    stream = device.newStream();
  }

  @AfterEach
  void leavesNothingBehind() {
    stream.close();
    if (program != null) {
      program.close();
    }
    TestDriver.assertAllClean();
    // Oclgrind reports a kernel's faults only there.
    String log = System.getenv("OCLGRIND_LOG");
    if (log != null) {
      assertThat(Path.of(log)).content().isEmpty();
    }
  }
}
