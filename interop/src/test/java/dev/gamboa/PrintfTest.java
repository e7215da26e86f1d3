package dev.gamboa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrintfTest {
  static final class Prints {
    static void main() {
      Device device = Devices.defaultDevice();
      try (Program program =
              device.compile(
                  Source.portable(
                      "__kernel void k(int n) { printf(\"item %d of %.1f\\n\", n, 2.5f); }"));
          DeviceStream stream = device.newStream()) {
        stream.launch(program.kernel("k"), Grid.ofGroups(1).group(1), 7);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"opencl", "cuda", "hip"})
  void printfNeedsNoInclude(String runtime) throws Exception {
    assertThat(
            ChildJvm.run(Prints.class, ChildJvm.onCudaTestDriver("GAMBOA_RUNTIMES", runtime))
                .output())
        .isEqualTo("item 7 of 2.5\n");
  }
}
