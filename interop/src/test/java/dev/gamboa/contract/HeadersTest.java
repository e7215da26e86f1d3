package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A header is a real file, found as a C compiler finds it. */
class HeadersTest extends KernelContract {
  @TempDir Path root;

  private boolean isOpenCl() {
    return device.runtimes().contains(ForeignRuntime.OPENCL);
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private Path write(String name, String text) throws IOException {
    return write(root.resolve(name), text);
  }

  /** Returns a source in the device's own language, whose kernel gives a value. */
  private Source sourceIn(Path folder, String start, String value) throws IOException {
    String heading = isOpenCl() ? "kernel void k(global " : "__global__ void k(";
    return Source.read(
        write(
            folder.resolve(isOpenCl() ? "k.cl" : "k.cu"),
            start + "\n" + heading + "int *x) { *x = " + value + "; }"));
  }

  private int resultOf(Source source) {
    try (Program program = device.compile(source);
        DeviceBuffer out = stream.allocate(4)) {
      stream.launch(program.kernel("k"), Grid.ofGroups(1).group(1), out);
      return ints(stream, out)[0];
    }
  }

  @Test
  void namesakesStayApartAndOneFileCountsOnce() throws IOException {
    write("a/config.h", "#pragma once\nenum { OWN = 1 };\n");
    write("b/config.h", "enum { LIBRARY = 20 };\n");
    write("b/string.h", "enum { NO_STAND_IN = 300 };\n");
    write(
        "b/library.h",
        "#include \"config.h\"\n#include \"../a/config.h\"\n#include <given.h>\n#include \"string.h\"");
    write("c/first.h", "#define FORCED 50000\n");
    Source source =
        sourceIn(
                root.resolve("a"),
                "#include \"config.h\"\n#include <library.h>",
                "OWN + LIBRARY + NO_STAND_IN + GIVEN + FORCED")
            .withHeader("given.h", "#define GIVEN 4000")
            .withOptions("-I" + root.resolve("b"), "-isystem", root + "/c", "-include", "first.h");
    assertThat(resultOf(source)).isEqualTo(54321);
  }

  @Test
  void aNameFromAMacroReachesTheSameFiles() throws IOException {
    write("a/once.h", "#pragma once\n#include \"util/parts.h\"\nenum { ONCE = 1 };\n");
    write("a/util/parts.h", "#include \"math.h\"\n");
    write("a/util/math.h", "enum { NO_STAND_IN = 20 };\n");
    String start =
        "#include \"once.h\"\n#define A \"once.h\"\n#include A\n#define B <given.h>\n#include B";
    Source source = sourceIn(root.resolve("a"), start, "ONCE + NO_STAND_IN + GIVEN");
    assertThat(resultOf(source.withHeader("given.h", "#define GIVEN 300"))).isEqualTo(321);
  }

  @Test
  void guardedHeadersMayAllIncludeEachOther() throws IOException {
    Source source = sourceIn(root, "#include \"h39.h\"", "V0 + V39");
    for (int i = 0; i < 40; i++) {
      StringBuilder text = new StringBuilder("#ifndef H%1$s\n#define H%1$s\n".formatted(i));
      for (int other = 0; other < 40; other++) {
        text.append("#include \"h" + other + ".h\"\n");
      }
      source =
          source.withHeader("h" + i + ".h", text + "enum { V%1$s = %1$s };\n#endif\n".formatted(i));
    }
    assertThat(resultOf(source)).isEqualTo(39);
  }

  @Test
  void aJarMayBeClosedBeforeTheCompile() throws IOException {
    Path file = Files.createDirectory(root.resolve("100% mine")).resolve("my kernels.jar");
    Source source;
    Source alone;
    try (FileSystem jar = FileSystems.newFileSystem(file, Map.of("create", "true"))) {
      write(jar.getPath("/common/value.h"), "#define VALUE 42");
      source = sourceIn(jar.getPath("/gpu"), "#include \"../common/value.h\"", "VALUE");
      alone = sourceIn(jar.getPath("/alone"), "", "7");
    }
    assertThat(resultOf(source)).isEqualTo(42);
    Files.delete(file);
    assertThat(resultOf(alone)).isEqualTo(7);
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> device.compile(source))
        .withMessageContaining("kernels.jar");
  }

  @Test
  void anUnreadableHeaderCountsOnlyIfItIsIncluded() throws IOException {
    Files.writeString(root.resolve("wide.h"), "#define WIDE", StandardCharsets.UTF_16);
    Source source = sourceIn(root, "#ifdef WANTED\n#include \"wide.h\"\n#endif", "1");
    assertThat(resultOf(source)).isOne();
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> device.compile(source.withOptions("-DWANTED")))
        .withMessageContainingAll("wide.h", "UTF-16");
  }

  /** The test driver's host build cannot take NVIDIA's library, so RealNvrtcTest has that side. */
  @Test
  void typeTraitsWorkOnAmd() {
    assumeFalse(isOpenCl() || device.runtimes().contains(ForeignRuntime.CUDA));
    assertThat(resultOf(Source.cuda(Data.resource("traits.cu")))).isEqualTo(221);
  }

  @Test
  void hipSourceRunsOnBothVendorsAndATemplateNeedsAnInstance() {
    assumeFalse(isOpenCl());
    Source source =
        Source.hip(
            """
            #include <hip/hip_runtime.h>
            __global__ void k(int *x) { *x = 7 + threadIdx.x; }
            template <class T> __global__ void twice(T *x) { *x *= 2; }
            """);
    assertThat(resultOf(source)).isEqualTo(7);
    try (Program program = device.compile(source)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> program.kernel("twice"))
          .withMessageContaining("withInstances");
    }
  }
}
