package dev.gamboa.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs the command line in a JVM of its own, since a process lists its devices only once. */
final class Cli {
  static final Path ROOT = Path.of(System.getProperty("gamboa.test.root"));

  record Result(int status, String out, String err) {
    Result succeeded() {
      assertThat(status).as("status, after:%n%s%s", out, err).isZero();
      return this;
    }

    String lastLine() {
      return out.lines().toList().getLast();
    }

    JsonObject json() {
      return JsonParser.parseString(out).getAsJsonObject();
    }

    /** Returns what {@code demo --counts} printed. */
    long[] counts() {
      return out.lines()
          .filter(line -> line.startsWith("  0x"))
          .mapToLong(line -> Long.parseLong(line.substring("  0x00".length()).strip()))
          .toArray();
    }
  }

  private final Path folder;
  private final Map<String, String> environment = new HashMap<>(Map.of("LC_ALL", "C.UTF-8"));

  private Cli(Path folder) {
    this.folder = folder;
    // Tests neither read nor fill the user's compile cache.
    environment.put("GAMBOA_CACHE", "off");
  }

  /** PoCL is the only device, whatever else the machine has. */
  static Cli onPocl(Path folder) throws IOException {
    Path icd = Path.of("/etc/OpenCL/vendors/pocl.icd");
    assertThat(icd).as("PoCL, which ./test.sh installs").exists();
    Path vendors = Files.createTempDirectory(folder, "vendors");
    Files.copy(icd, vendors.resolve("pocl.icd"));
    return onOpenCl(folder, vendors + "/");
  }

  static Cli onPocl7(Path folder) {
    return onOpenClIn(folder, "pocl7");
  }

  static Cli onIntelCpu(Path folder) {
    return onOpenClIn(folder, "intel");
  }

  private static Cli onOpenClIn(Path folder, String prefix) {
    Path vendors =
        Path.of(System.getProperty("gamboa.test.toolchain"), prefix, "etc/OpenCL/vendors");
    assertThat(vendors).as("what scripts/install-opencl installs").exists();
    return onOpenCl(folder, vendors + "/");
  }

  static Cli onOclgrind(Path folder) {
    return onOpenCl(folder, "/usr/lib/oclgrind/liboclgrind-rt-icd.so");
  }

  static Cli onRusticl(Path folder) {
    return onOpenCl(folder, "rusticl.icd").with("RUSTICL_ENABLE", "llvmpipe");
  }

  private static Cli onOpenCl(Path folder, String driver) {
    return new Cli(folder).with("GAMBOA_RUNTIMES", "opencl").with("OCL_ICD_VENDORS", driver);
  }

  static Cli onCudaTestDriver(Path folder) {
    Path driver = ROOT.resolve("test-drivers/build/cuda");
    assertThat(driver.resolve("libcuda.so.1")).as("what make -C test-drivers builds").exists();
    return new Cli(folder)
        .with("GAMBOA_RUNTIMES", "cuda")
        .with("GAMBOA_CUDA_LIBRARY", driver.resolve("libcuda.so.1"))
        .with("GAMBOA_NVRTC_LIBRARY", driver.resolve("libnvrtc.so.13"))
        .with("GAMBOA_CUBLAS_LIBRARY", driver.resolveSibling("blas/libcublas.so.13"));
  }

  /** Takes {@code hsa} for that runtime alone, or {@code hip,hsa}. */
  static Cli onAmdTestDrivers(Path folder, String runtimes) {
    Path drivers = ROOT.resolve("test-drivers/build");
    return new Cli(folder)
        .with("GAMBOA_RUNTIMES", runtimes)
        .with("GAMBOA_HIP_LIBRARY", drivers.resolve("hip/libamdhip64.so.6"))
        .with("GAMBOA_HIPRTC_LIBRARY", drivers.resolve("hip/libhiprtc.so.6"))
        .with("GAMBOA_HIPBLAS_LIBRARY", drivers.resolve("blas/libhipblas.so.2"))
        .with("GAMBOA_HSA_LIBRARY", drivers.resolve("hsa/libhsa-runtime64.so.1"));
  }

  /** ROCm's own libraries, with any real card hidden from them. */
  static Cli onRocmWithNoGpu(Path folder) {
    Path libraries = Path.of(System.getProperty("gamboa.test.toolchain"), "rocm/lib");
    assertThat(libraries).as("what scripts/install-rocm installs").exists();
    return new Cli(folder)
        .with("GAMBOA_RUNTIMES", "hip,hsa")
        .with("GAMBOA_HIP_LIBRARY", libraries.resolve("libamdhip64.so.6"))
        .with("GAMBOA_HIPRTC_LIBRARY", libraries.resolve("libhiprtc.so.6"))
        .with("GAMBOA_HSA_LIBRARY", libraries.resolve("libhsa-runtime64.so.1"))
        .with("ROCR_VISIBLE_DEVICES", "");
  }

  static Cli withNoRuntime(Path folder) {
    Cli cli = new Cli(folder);
    for (String library : List.of("CUDA", "NVRTC", "HIP", "HIPRTC", "HSA", "OPENCL")) {
      cli.with("GAMBOA_" + library + "_LIBRARY", folder.resolve("absent-" + library));
    }
    return cli;
  }

  Cli with(String variable, Object value) {
    environment.put(variable, value.toString());
    return this;
  }

  Result run(String... arguments) throws IOException, InterruptedException {
    return runMain(Main.class, arguments);
  }

  Result runMain(Class<?> main, String... arguments) throws IOException, InterruptedException {
    return runProgram(javaCommand(main, arguments));
  }

  static List<String> javaCommand(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return command;
  }

  Result runProgram(List<String> command) throws IOException, InterruptedException {
    Path out = Files.createTempFile(folder, "out", ".txt");
    Path err = Files.createTempFile(folder, "err", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    // The JVM announces the last two on standard error.
    builder
        .environment()
        .keySet()
        .removeIf(
            name -> name.matches("(GAMBOA|OMP|OCL|POCL)_.*|.*JAVA_OPTIONS|JAVA_TOOL_OPTIONS"));
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("%s ends", command).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
  }
}
