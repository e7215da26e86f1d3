package dev.gamboa.amd;

import static dev.gamboa.amd.AmdDevices.open;
import static dev.gamboa.device.ForeignRuntime.HSA;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.interop.Interop;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Device constructors and destructors on an AQL queue. Runs with HIP present and without. */
@Timeout(60)
class HsaConstructorsTest {
  private static final Grid ONE = Grid.ofGroups(1).group(1);
  private static final String TEXT =
      """
      __device__ int value = 1;
      __device__ int *farewell;
      __attribute__((constructor)) __device__ void up() { EXTRA value += 41; }
      __attribute__((destructor)) __device__ void down() { if (farewell) *farewell += 100; }
      extern "C" __global__ void get(int *out) { *out = value; farewell = out; }
      """;

  private final Device device = AmdDevices.of("gfx90a");

  @AfterEach
  void leavesNothingBehind() {
    TestDriver.assertAllClean();
  }

  private int valueSeen(String inConstructor, SharedBuffer out) {
    try (Interop io = open(device, HSA);
        Program program = device.compile(Source.hip(TEXT.replace("EXTRA", inConstructor)))) {
      io.stream().launch(program.kernel("get"), ONE, out);
      io.use();
      return out.segment().get(JAVA_INT, 0);
    }
  }

  @Test
  void eachRunsOnce() {
    try (SharedBuffer out = device.allocateShared(4)) {
      assertThat(valueSeen("", out)).isEqualTo(42);
      device.trim();
      assertThat(out.segment().get(JAVA_INT, 0)).isEqualTo(142);
    }
  }

  @Test
  void aProgramWhoseConstructorsMayNeedHostcallIsRefused() {
    try (SharedBuffer out = device.allocateShared(4)) {
      assertThatThrownBy(() -> valueSeen("printf(\"up\");", out))
          .isInstanceOf(UnavailableException.class)
          .hasMessageContainingAll("constructors", "do not run on an HSA queue", "get");
    }
  }
}
