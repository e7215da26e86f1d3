package dev.gamboa.bindings.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.loader.NativeLibrary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@link UserProgram} against real files and the real dynamic linker. */
class LoadingTest {
  private static final String ALLOW = "--enable-native-access=ALL-UNNAMED";
  private static final String DENY = "--illegal-native-access=deny";

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();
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

  private Path library(String name, String source, String... links) throws Exception {
    Files.writeString(folder.resolve("library.c"), source);
    Stream<String> options =
        Stream.of("-shared", "-fPIC", "-Wl,-soname," + name, "-o", name, "library.c", "-L.");
    Toolchain.gcc(folder, Stream.concat(options, Stream.of(links)).toArray(String[]::new));
    return folder.resolve(name);
  }

  private List<String> run(List<String> options, String... actions) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.add("-cp");
    command.add(
        join(UserProgram.class, NativeLibrary.class, SystemUtils.class)
            + ":"
            + join(Stream.of(Api.values()).map(api -> api.header).toArray(Class<?>[]::new)));
    command.add(UserProgram.class.getName());
    command.addAll(List.of(actions));
    ProcessBuilder java = new ProcessBuilder(command).directory(folder.toFile());
    java.environment().clear();
    java.environment().putAll(environment);
    return Toolchain.run(java).lines().toList();
  }

  private static String join(Class<?>... types) {
    return Stream.of(types).map(t -> Api.origin(t).toString()).collect(Collectors.joining(":"));
  }
}
