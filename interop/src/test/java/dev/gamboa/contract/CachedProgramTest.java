package dev.gamboa.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OpenCL drivers tell less of a binary than of source, which the cache has to make up for. */
class CachedProgramTest extends KernelContract {
  @Test
  void checksArgumentsAsAFreshOneDoes(@TempDir Path cache) {
    Source source =
        Source.portable(
                "#include \"real.h\"\nkernel void k(global int *x, real by) { *x = 2 * by; }")
            .withHeader("real.h", "typedef float real;");
    Grid one = Grid.ofGroups(1).group(1);
    System.setProperty("gamboa.cache", cache.toString());
    try (Program fresh = device.compile(source);
        Program cached = device.compile(source);
        DeviceBuffer x = stream.allocate(4)) {
      Kernel kernel = cached.kernel("k");
      assertThat(kernel).hasToString(fresh.kernel("k").toString());
      assertThatIllegalArgumentException()
          .isThrownBy(() -> kernel.prepare(one, x, 21))
          .withMessageContaining("real by");
      stream.launch(kernel, one, x, 21f);
      assertThat(Data.ints(stream, x)).containsExactly(42);
    } finally {
      System.clearProperty("gamboa.cache");
    }
  }
}
