package dev.gamboa.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Runs an example's {@code main} in a JVM of its own, on PoCL unless told otherwise. */
public final class Example {
  public static final Path ROOT = Path.of(System.getProperty("gamboa.test.root"));
  public static final Path TOOLCHAIN = Path.of(System.getProperty("gamboa.test.toolchain"));
  public static final Path CUDA_TEST_DRIVER = ROOT.resolve("test-drivers/build/cuda/libcuda.so.1");

  private static final Duration LIMIT = Duration.ofMinutes(4);

  private final Class<?> main;
  private final List<String> starter = new ArrayList<>();
  private final Set<String> excused = new HashSet<>();
  private final List<String> options = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();

  private Example(Class<?> main) {
    this.main = main;
    environment.put("GAMBOA_RUNTIMES", "opencl");
    environment.put("OMP_TARGET_OFFLOAD", "mandatory");
  }

  public static Example of(Class<?> main) {
    return new Example(main);
  }

  /** Runs on the CUDA test driver instead, where a broken rule of the driver fails the run. */
  public Example onCudaTestDriver() {
    return variable("GAMBOA_RUNTIMES", "cuda")
        .variable("GAMBOA_CUDA_LIBRARY", CUDA_TEST_DRIVER)
        .variable("GAMBOA_NVRTC_LIBRARY", CUDA_TEST_DRIVER.resolveSibling("libnvrtc.so.13"))
        .variable("GAMBOA_CUBLAS_LIBRARY", ROOT.resolve("test-drivers/build/blas/libcublas.so.13"));
  }

  /** Does the same on an AMD test driver, {@code hip} or {@code hsa}. */
  public Example onAmdTestDriver(String runtime) {
    Path drivers = ROOT.resolve("test-drivers/build");
    return variable("GAMBOA_RUNTIMES", runtime)
        .variable("GAMBOA_HIP_LIBRARY", drivers.resolve("hip/libamdhip64.so.6"))
        .variable("GAMBOA_HIPRTC_LIBRARY", drivers.resolve("hip/libhiprtc.so.6"))
        .variable("GAMBOA_HIPBLAS_LIBRARY", drivers.resolve("blas/libhipblas.so.2"))
        .variable("GAMBOA_HSA_LIBRARY", drivers.resolve("hsa/libhsa-runtime64.so.1"));
  }

  /** Allows a violation that is the other library's doing. */
  public Example excusing(String violation) {
    excused.add(violation);
    return this;
  }

  /** Puts a program and its arguments before {@code java}. */
  public Example startedBy(Object... command) {
    Stream.of(command).map(Object::toString).forEach(starter::add);
    return this;
  }

  public Example property(String name, Object value) {
    return option("-D" + name + "=" + value);
  }

  public Example option(String jvmOption) {
    options.add(jvmOption);
    return this;
  }

  public Example variable(String name, Object value) {
    environment.put(name, value.toString());
    return this;
  }

  /** Returns the lines of standard output, failing unless the status is 0. */
  public List<String> run(Object... arguments) {
    return runExpecting(0, arguments);
  }

  public List<String> runExpecting(int status, Object... arguments) {
    List<String> command = new ArrayList<>(starter);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    return execute(command, environment, status, excused);
  }

  /** Runs any program in an empty folder, and returns the lines of its standard output. */
  public static List<String> execute(
      List<String> command, Map<String, String> environment, int status) {
    return execute(command, environment, status, Set.of());
  }

  private static List<String> execute(
      List<String> command, Map<String, String> environment, int status, Set<String> excused) {
    try {
      Path folder = Files.createTempDirectory(scratch(), "run");
      Path output = folder.resolve("stdout");
      Path errors = folder.resolve("stderr");
      Path violations = Files.createFile(folder.resolve("violations"));
      var builder = new ProcessBuilder(command).directory(folder.toFile());
      builder.redirectOutput(output.toFile()).redirectError(errors.toFile());
      builder.environment().putAll(environment);
      builder.environment().put("GAMBOA_TEST_LOG", violations.toString());
      Process process = builder.start();
      if (!process.waitFor(LIMIT)) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
      assertThat(process.waitFor())
          .as("exit status, after:%n%s%s", Files.readString(output), Files.readString(errors))
          .isEqualTo(status);
      assertThat(Files.readAllLines(violations))
          .as("the test driver's violations")
          .isSubsetOf(excused);
      return Files.readAllLines(output);
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns the folder for what tests build and what examples leave behind. */
  public static Path scratch() throws IOException {
    return Files.createDirectories(ROOT.resolve("examples/target/scratch"));
  }
}
