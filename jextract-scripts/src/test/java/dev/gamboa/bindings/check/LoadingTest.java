package dev.gamboa.bindings.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.loader.NativeLibrary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs {@link UserProgram} against real files and the real dynamic linker. */
class LoadingTest extends UserProgramFixture {
  private static final String DENY = "--illegal-native-access=deny";

  private Path driver;

  @BeforeEach
  void buildADriverWithOneFunction() throws Exception {
    driver = library("libcuda.so.1", "int cuInit(unsigned flags) { return flags + 35; }");
  }

  @Test
  void aMissingLibraryGivesTheSameExceptionEachTime() throws Exception {
    environment.put("GAMBOA_CUDA_LIBRARY", folder + "/absent.so");
    environment.put("LD_LIBRARY_PATH", folder.toString());
    List<String> lines = run(List.of(ALLOW), "init", "init", "has", "file");
    assertThat(lines.getFirst())
        .contains("LIBRARY_UNAVAILABLE", "GAMBOA_CUDA_LIBRARY", "absent.so", "No such file")
        .isEqualTo(lines.get(1));
    assertThat(lines).endsWith("has: [false, false]", "file: none");
  }

  @Test
  void aMissingSymbolSpoilsOnlyItsOwnFunction() throws Exception {
    environment.put("GAMBOA_CUDA_LIBRARY", driver.toString());
    List<String> lines =
        run(List.of(ALLOW), "synchronize", "synchronize", "address", "init", "critical", "has");
    assertThat(lines.getFirst())
        .contains("SYMBOL_MISSING", driver + " does not export cuCtxSynchronize", "Update")
        .isEqualTo(lines.get(1));
    assertThat(lines.get(2)).startsWith("address: SYMBOL_MISSING");
    assertThat(lines).endsWith("init: 42", "critical: 42", "has: [true, false]");
  }

  @Test
  void aMissingDependencyIsNamed() throws Exception {
    Path needed = library("libneeded.so", "int needed(void) { return 0; }");
    library("libcuda.so.1", "int needed(void); int cuInit(int f) { return needed(); }", "-lneeded");
    Files.delete(needed);
    environment.put("GAMBOA_CUDA_LIBRARY", driver.toString());
    assertThat(run(List.of(ALLOW), "init").getFirst())
        .contains("libneeded.so: cannot open shared object file");
  }

  @Test
  void aLibraryOnTheLinkersPathTellsItsFile() throws Exception {
    environment.put("LD_LIBRARY_PATH", folder.toString());
    assertThat(run(List.of(ALLOW), "init", "file")).containsExactly("init: 42", "file: " + driver);
  }

  @Test
  void aTrailingColonInTheLibraryPathDoesNotLoadFromTheWorkingDirectory() throws Exception {
    environment.put("LD_LIBRARY_PATH", "/absent:");
    assertThat(run(List.of(ALLOW), "init").getFirst())
        .startsWith("init: ")
        .isNotEqualTo("init: 42");
  }

  @Test
  void twoClassLoadersEachHoldTheLibrary() throws Exception {
    environment.put("GAMBOA_CUDA_LIBRARY", driver.toString());
    assertThat(run(List.of(ALLOW), "init", "loaders"))
        .containsExactly("init: 42", "loaders: [42, 42]");
  }

  @Test
  void deniedNativeAccessNamesTheFlagAndBreaksNoClass() throws Exception {
    environment.put("GAMBOA_CUDA_LIBRARY", driver.toString());
    List<String> lines = run(List.of(DENY), "init", "init", "pointer", "classes");
    assertThat(lines.subList(0, 3))
        .allSatisfy(line -> assertThat(line).contains("NATIVE_ACCESS_DENIED").endsWith(ALLOW));
    assertThat(lines.getLast()).isEqualTo("classes: initialised");
  }

  @Test
  void onTheModulePathTheSuggestedFlagIsTheCure() throws Exception {
    environment.put("GAMBOA_CUDA_LIBRARY", driver.toString());
    String path = "--module-path=" + join(Cuda.class, NativeLibrary.class, SystemUtils.class);
    String root = "--add-modules=dev.gamboa.bindings.cuda";
    String flag = "--enable-native-access=dev.gamboa.bindings.loader,dev.gamboa.bindings.cuda";
    assertThat(run(List.of(DENY, path, root), "init").getFirst()).endsWith(flag);
    assertThat(run(List.of(DENY, path, root, flag), "init")).containsExactly("init: 42");
  }

  @Test
  void nvrtcCompiles() throws Exception {
    environment.put("GAMBOA_NVRTC_LIBRARY", Toolchain.path("cuda/lib/libnvrtc.so.13").toString());
    assertThat(run(List.of(ALLOW), "compile")).containsExactly("compile: 0");
  }

  @Test
  void nvrtcCompilesFromTheWheelOfAPythonOnPath() throws Exception {
    Path wheel = folder.resolve("venv/lib/python3.12/site-packages/nvidia/cu13/lib");
    Files.createDirectories(wheel);
    for (String name : List.of("libnvrtc.so.13", "libnvrtc-builtins.so.13.0")) {
      Files.copy(Toolchain.path("cuda/lib/" + name), wheel.resolve(name));
    }
    Path bin = Files.createDirectory(folder.resolve("venv/bin"));
    Files.createFile(bin.resolve("python3"));
    environment.put("PATH", bin.toString());
    assertThat(run(List.of(ALLOW), "compile")).containsExactly("compile: 0");
  }

  @Test
  void anNvrtcWithNoSearchPathOfItsOwnFindsItsBuiltins() throws Exception {
    library("libnvrtc-builtins.so.99.1", "int builtins;");
    Path nvrtc =
        library(
            "libnvrtc.so.99",
            """
            #include <dlfcn.h>
            int nvrtcCreateProgram(void) { return 0; }
            int nvrtcCompileProgram(void) { return !dlopen("libnvrtc-builtins.so.99.1", RTLD_NOW); }
            """);
    environment.put("GAMBOA_NVRTC_LIBRARY", nvrtc.toString());
    assertThat(run(List.of(ALLOW), "compile")).containsExactly("compile: 0");
  }
}
