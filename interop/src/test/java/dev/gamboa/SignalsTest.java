package dev.gamboa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.contract.Data;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JVM stays sound beside the real compilers, each in a process of its own. */
class SignalsTest {

  /** Divides first: the JVM's first SIGSEGV would put every handler back and hide the fault. */
  static final class Builds {
    private static volatile int zero;
    private static volatile boolean building = true;

    static void main() throws InterruptedException {
      Device device = Devices.defaultDevice();
      device.newStream().close();
      divide();
      List<Thread> busy =
          List.of(
              Thread.ofPlatform().start(Builds::overflowWhileBuilding),
              Thread.ofPlatform().start(Builds::allocateWhileBuilding));
      try {
        build(device, "*x = 42;");
      } finally {
        building = false;
      }
      for (Thread thread : busy) {
        thread.join();
      }
      divide();
    }

    private static void divide() {
      try {
        System.out.println(7 / zero);
      } catch (ArithmeticException e) {
        System.out.println("throws");
      }
    }

    private static void overflowWhileBuilding() {
      while (building) {
        try {
          zero = recurse(0);
        } catch (StackOverflowError e) {
          Thread.onSpinWait();
        }
      }
    }

    private static int recurse(int depth) {
      return depth < 0 ? 0 : 1 + recurse(depth + 1);
    }

    /** Each collection stops the compiled loop, by way of SIGSEGV. */
    private static void allocateWhileBuilding() {
      while (building) {
        double[] values = new double[200_000];
        for (int i = 1; i < values.length; i++) {
          values[i] = values[i - 1] * 0.999 + i;
        }
        zero = values[1] < 0 ? 1 : 0;
      }
    }
  }

  /** Builds what overflows a stack of 1 MiB, from a thread that has far less. */
  static final class BuildsDeepSource {
    static void main() throws InterruptedException {
      String body = "int v = *x;" + " if (v == 1) *x = 1; else".repeat(2000) + " *x = 42;";
      Device device = Devices.defaultDevice();
      Thread.ofPlatform().stackSize(256 << 10).start(() -> build(device, body)).join();
    }
  }

  private static void build(Device device, String body) {
    // The number keeps the compiler's own cache from answering.
    String text =
        "kernel void k(global int *x) { %s x[1] = %s; }".formatted(body, (int) System.nanoTime());
    try (Program program = device.compile(Source.portable(text));
        DeviceStream stream = device.newStream();
        DeviceBuffer out = Data.upload(stream, 0, 0)) {
      stream.launch(program.kernel("k"), Grid.covering(1), out);
      System.out.println(Data.ints(stream, out)[0]);
    } catch (DeviceException e) {
      // A test driver loads only what its own recorder has compiled.
      System.out.println(e.call().contains("ModuleLoad") ? "compiled" : e);
    }
  }

  private static Map<String, String> onOpenCl(Path vendors) {
    assertThat(vendors).as("what scripts/install-opencl installs").exists();
    return Map.of("GAMBOA_RUNTIMES", "opencl", "OCL_ICD_VENDORS", vendors.toString());
  }

  private static Map<String, String> on(String compiler) {
    Path toolchain = Path.of(System.getProperty("gamboa.test.toolchain"));
    return switch (compiler) {
      case "pocl" -> onOpenCl(Path.of("/etc/OpenCL/vendors/pocl.icd"));
      case "nvrtc" ->
          ChildJvm.onCudaTestDriver(
              "GAMBOA_NVRTC_LIBRARY", toolchain + "/cuda/targets/x86_64-linux/lib/libnvrtc.so.13");
      case "hiprtc" ->
          ChildJvm.onCudaTestDriver(
              "GAMBOA_RUNTIMES", "hip",
              "GAMBOA_HIPRTC_LIBRARY", toolchain + "/rocm/lib/libhiprtc.so.6",
              "AMD_COMGR_CACHE", "0");
      default -> onOpenCl(toolchain.resolve(compiler + "/etc/OpenCL/vendors"));
    };
  }

  private static void assertPrints(
      Class<?> main, Map<String, String> environment, String... lines) {
    ChildJvm.Outcome outcome = ChildJvm.run(main, environment);
    assertThat(outcome.output().lines()).containsExactly(lines);
    assertThat(outcome.exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"pocl, 42", "pocl7, 42", "intel, 42", "nvrtc, compiled", "hiprtc, compiled"})
  void aBuildSucceedsBesideBusyThreads(String compiler, String result) {
    assertPrints(Builds.class, on(compiler), "throws", result, "throws");
  }

  @ParameterizedTest
  @CsvSource({"pocl", "pocl7"})
  void soItDoesWhenTheUserAsksForPoclsHandler(String compiler) {
    Map<String, String> environment = new HashMap<>(on(compiler));
    environment.put("POCL_SIGFPE_HANDLER", "1");
    assertPrints(Builds.class, environment, "throws", "42", "throws");
  }

  /** With several drivers, the loader starts PoCL while it is still listing platforms. */
  @Test
  void soItDoesWithSeveralOpenClDrivers(@TempDir Path vendors) throws IOException {
    for (String driver : List.of("pocl.icd", "rusticl.icd")) {
      Files.copy(Path.of("/etc/OpenCL/vendors", driver), vendors.resolve(driver));
    }
    assertPrints(Builds.class, onOpenCl(vendors), "throws", "42", "throws");
  }

  @ParameterizedTest
  @CsvSource({"pocl, 42", "nvrtc, compiled"})
  void deepSourceCompiles(String compiler, String result) {
    assertPrints(BuildsDeepSource.class, on(compiler), result);
  }

  /** Makes the guarded calls twice, and then divides. */
  static final class LoadsTwice {
    static void main() {
      build(Devices.get(0), "*x = 42;");
      build(Devices.get(1), "*x = 42;");
      Builds.divide();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "cuda, cuDevicePrimaryCtxRetain",
    "cuda, cuModuleLoadDataEx",
    "hip, hipInit",
    "hsa, hsa_init"
  })
  void handlersThatCannotBeKeptAreRestoredWithOneWarning(String runtime, String call) {
    ChildJvm.Outcome outcome =
        ChildJvm.run(
            LoadsTwice.class,
            ChildJvm.onCudaTestDriver(
                "GAMBOA_RUNTIMES", runtime, "GAMBOA_TEST_TAKE_SIGNALS_IN", call));
    assertThat(outcome.output()).containsOnlyOnce("libjsig.so").endsWith("42\nthrows\n");
    assertThat(outcome.exitCode()).isZero();
  }
}
