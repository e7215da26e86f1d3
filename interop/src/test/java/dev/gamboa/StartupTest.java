package dev.gamboa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class StartupTest {
  static final class FirstCopy {
    static void main() {
      try (DeviceStream stream = Devices.defaultDevice().newStream();
          DeviceBuffer buffer = stream.allocate(4096)) {
        stream.copy(Arena.global().allocate(4096), buffer);
        stream.synchronize();
      }
    }
  }

  @Test
  void aFirstCopyLoadsOnlyWhatItUses() throws Exception {
    ChildJvm.Outcome outcome =
        ChildJvm.run(
            FirstCopy.class, ChildJvm.onCudaTestDriver("JAVA_TOOL_OPTIONS", "-verbose:class"));
    assertThat(outcome.exitCode()).isZero();
    List<String> loaded =
        Pattern.compile("\\] (dev\\.gamboa\\.\\S+)")
            .matcher(outcome.output())
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(loaded)
        .contains("dev.gamboa.bindings.cuda.Cuda$cuMemcpyAsync")
        .filteredOn(
            Pattern.compile(
                    "bindings\\.(nvrtc|hip|hsa|opencl)|cuLaunchKernel|offload|exchange|kernel\\.(cache|source)|jfr\\.Events|CompletionWatcher|CopyCrew")
                .asPredicate())
        .isEmpty();
  }
}
