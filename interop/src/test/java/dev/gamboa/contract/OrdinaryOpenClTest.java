package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No comment, macro, branch or choice of names changes what portable source means. */
class OrdinaryOpenClTest extends KernelContract {
  private static final String TEXT = Data.resource("ordinary.cl");

  /** By the kernels' names, as the comments of the file give them. */
  private static final Map<String, Integer> RESULTS =
      Pattern.compile("// (\\w+) gives (\\d+)")
          .matcher(TEXT)
          .results()
          .collect(Collectors.toMap(line -> line.group(1), line -> Integer.valueOf(line.group(2))));

  @Test
  void eachKernelIsFoundByItsNameAndGivesOpenClsValue() {
    try (Program program = device.compile(Source.portable(TEXT))) {
      assertThat(program.kernelNames()).containsExactlyInAnyOrderElementsOf(RESULTS.keySet());
      Map<String, Integer> results = new TreeMap<>();
      RESULTS.keySet().forEach(name -> results.put(name, resultOf(program.kernel(name))));
      assertThat(results).isEqualTo(RESULTS);
      try (Program loaded = device.load(program.binary())) {
        assertThat(resultOf(loaded.kernel("step"))).isEqualTo(RESULTS.get("step"));
      }
    }
  }

  /** A kernel whose name begins so must get the group of 8 that it requires. */
  private int resultOf(Kernel kernel) {
    Grid grid = Grid.exactly(kernel.name().startsWith("group") ? 16 : 1);
    try (DeviceBuffer out = upload(stream, 0, 11, 12, 13, 20, 21, 22, 23)) {
      stream.launch(kernel, kernel.name().matches("new|lend") ? grid.localMemory(4) : grid, out, 1);
      return ints(stream, out)[0];
    }
  }

  @Test
  void cudasOwnNamesAreRefused() {
    List<String> names =
        List.of("threadIdx", "__syncthreads", "atomicAdd", "__popc", "make_int2", "int32_t");
    Source source =
        Source.portable(
            """
            kernel void k(global int *x) {
              x[threadIdx.x] = 1;
              __syncthreads();
              atomicAdd(x, 1);
              x[1] = __popc(1);
              x[2] = make_int2(1, 2).x;
              int32_t y;
            }
            """);
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> device.compile(source))
        .satisfies(
            failure -> {
              assertThat(failure.log()).doesNotContain("gamboa_");
              names.forEach(
                  name -> assertThat(failure.log()).containsPattern("error.*['\"]" + name));
            });
  }

  @Test
  void aLatin1LetterIsRefusedInALiteralAlone(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("letters.cl");
    Files.writeString(file, "// größer\nconstant char letters[] = \"ä\";", ISO_8859_1);
    Source.Language own = isOpenCl() ? Source.Language.OPENCL : Source.Language.CUDA;
    for (Source.Language language : List.of(own, Source.Language.PORTABLE)) {
      assertThatExceptionOfType(BuildException.class)
          .isThrownBy(() -> device.compile(Source.read(file, language)))
          .withMessageContainingAll("letters.cl:2: error", "save the file as UTF-8");
    }
  }

  private boolean isOpenCl() {
    return device.runtimes().contains(ForeignRuntime.OPENCL);
  }
}
