package dev.gamboa.examples.openmp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.examples.CFixture;
import dev.gamboa.examples.Example;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real interop objects, from GCC's libgomp and its NVIDIA plugin over the CUDA test driver. Only
 * Debian unstable has that plugin, so it cannot be pinned; {@code scripts/check-openmp} runs this.
 */
class LibgompObjectsCheck {
  private static final Path UNSTABLE =
      Example.TOOLCHAIN.resolve("libgomp-unstable/usr/lib/x86_64-linux-gnu");
  private static final Path GCC =
      Example.TOOLCHAIN.resolve("openmp-gcc/bin/x86_64-conda-linux-gnu-gcc");

  @TempDir static Path folder;

  @BeforeAll
  static void nameTheTestDriverAsThePluginExpects() {
    CFixture.build(
        "libcuda_for_libgomp.c",
        folder.resolve("libcuda.so.1"),
        "-Wl,--no-as-needed",
        Example.CUDA_TEST_DRIVER);
  }

  private static List<String> run(Class<?> main, String source) {
    Path library =
        CFixture.build(
            GCC,
            Example.ROOT.resolve("examples/src").resolve(source),
            folder.resolve(main.getSimpleName() + ".so"),
            // GCC would put its own libgomp ahead of the library path.
            "-fopenmp",
            "-Wl,--enable-new-dtags");
    // That libgomp needs its own glibc, whose loader therefore starts the JVM.
    return Example.of(main)
        .onCudaTestDriver()
        // That is how the plugin asks whether there is one.
        .excusing("cuCtxGetDevice: no context is current")
        .startedBy(
            UNSTABLE.resolve("ld-linux-x86-64.so.2"), "--library-path", UNSTABLE + ":" + folder)
        .run(library);
  }

  @Test
  void ourKernelRunsOnOpenMpsStreamAndMappedArray() {
    assertThat(run(StepInJava.class, "main/c/openmp_solver.c")).containsExactly("[2.0, 4.0, 6.0]");
  }

  /**
   * In two places GCC breaks its own rule that a wrong getter names the real type, and we keep it.
   */
  @Test
  void everyPropertyAndCodeAgreesButForGccsTwoSlips() {
    String deviceAsText = "str -7 is code -3, not code -4";
    String streamAsInteger = "int -9 is code -4, not an address";
    List<String> expected = new ArrayList<>();
    for (int device = 0; device < 2; device++) {
      for (String runtime : List.of("CUDA", "CUDA_DRIVER", "HIP")) {
        expected.add("%d %s TARGET: [%s]".formatted(device, runtime, deviceAsText));
        expected.add(
            "%d %s TARGETSYNC: [%s, %s]".formatted(device, runtime, streamAsInteger, deviceAsText));
      }
    }
    assertThat(run(CompareWithLibgomp.class, "test/c/openmp_objects.c")).isEqualTo(expected);
  }
}
