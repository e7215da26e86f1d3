package dev.gamboa.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.ChildJvm;
import dev.gamboa.contract.Data;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignalsTest {
  /** Divides first: the JVM's first SIGSEGV would put every handler back and hide the fault. */
  static final class UsesPocl {
    private static volatile int zero;
    private static volatile boolean building = true;

    static void main() throws InterruptedException {
      Device device = Devices.defaultDevice();
      divide();
      Thread faulting = Thread.ofPlatform().start(UsesPocl::overflowWhileBuilding);
      // The comment keeps PoCL's own cache from answering.
      try (Program program =
              device.compile(
                  Source.portable(
                      "__kernel void k(__global int *x) { *x = 42; } // " + System.nanoTime()));
          DeviceStream stream = device.newStream();
          DeviceBuffer out = stream.allocate(4)) {
        stream.launch(program.kernel("k"), Grid.covering(1), out);
        System.out.println(Data.ints(stream, out)[0]);
      } finally {
        building = false;
      }
      faulting.join();
      divide();
    }

    private static void divide() {
      try {
        System.out.println(7 / zero);
      } catch (ArithmeticException e) {
        System.out.println("throws");
      }
    }

    private static void overflowWhileBuilding() {
      while (building) {
        try {
          zero = recurse(0);
        } catch (StackOverflowError e) {
          Thread.onSpinWait();
        }
      }
    }

    private static int recurse(int depth) {
      return depth < 0 ? 0 : 1 + recurse(depth + 1);
    }
  }

  /** With several drivers, the loader starts PoCL while it is still listing platforms. */
  @ParameterizedTest
  @ValueSource(strings = {"pocl.icd", "pocl.icd rusticl.icd"})
  void theJvmStaysSoundBesidePocl(String drivers, @TempDir Path vendors) throws Exception {
    for (String driver : StringUtils.split(drivers)) {
      Files.copy(Path.of("/etc/OpenCL/vendors", driver), vendors.resolve(driver));
    }
    ChildJvm.Outcome outcome =
        ChildJvm.run(
            UsesPocl.class,
            Map.of("GAMBOA_RUNTIMES", "opencl", "OCL_ICD_VENDORS", vendors.toString()));
    assertThat(outcome.output().lines()).containsExactly("throws", "42", "throws");
    assertThat(outcome.exitCode()).isZero();
  }
}
