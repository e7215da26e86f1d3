package dev.gamboa.reliability;

import static dev.gamboa.contract.Data.ints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gamboa.ChildJvm;
import dev.gamboa.Threads;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The mistakes that {@code gamboa.debug} finds. */
class DebugGuardsTest {
  @Test
  void overrunsUnwrittenMemoryAndALaunchOnTwoThreads() {
    assertThat(ChildJvm.outputOf(ChildJvm.command(List.of("-Dgamboa.debug=true"), Child.class)))
        .contains("found on CUDA", "found on OPENCL");
  }

  static final class Child {
    static void main() {
      for (Rig rig : List.of(Rig.CUDA, Rig.OPENCL)) {
        makeMistakes(rig.device());
        System.out.println("found on " + rig);
      }
    }

    private static void makeMistakes(Device device) {
      try (DeviceStream stream = device.newStream();
          Program program = Kernels.load(device);
          DeviceBuffer tooSmall = stream.allocate(1024);
          DeviceBuffer neighbour = stream.allocate(1024)) {
        Launch overrun = program.kernel("add").prepare(Grid.exactly(1024), tooSmall, 1);
        try (Recording recorded = device.record(recorder -> recorder.launch(overrun))) {
          for (Runnable work :
              List.<Runnable>of(() -> stream.launch(overrun), () -> stream.replay(recorded))) {
            assertThatExceptionOfType(DeviceException.class)
                .isThrownBy(work::run)
                .withMessageContainingAll("past the end of a buffer of 1024 bytes", "byte 1024");
          }
        }
        assertThat(ints(stream, neighbour)).containsOnly(-1);
        stream.launch(overrun.setGrid(Grid.exactly(256)));
        assertThat(Threads.elsewhere(() -> catchThrowable(() -> overrun.setInt(1, 2))))
            .isInstanceOf(IllegalStateException.class)
            .hasMessageContaining("prepare one for each thread");
      }
    }
  }
}
