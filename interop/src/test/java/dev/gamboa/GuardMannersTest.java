package dev.gamboa;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Devices;
import dev.gamboa.internal.support.signals.SignalGuard;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The signal guard leaves the rest of the process alone. */
class GuardMannersTest {
  private static final int SIGFPE = 8;
  private static final int SIGUSR1 = 10;
  private static final int SIGSEGV = 11;
  private static final int SIGTERM = 15;
  private static final int SIGXFSZ = 25;

  private static MemorySegment libc(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  private static long call(String function, long a, long b, long c) {
    try {
      return (long)
          Linker.nativeLinker()
              .downcallHandle(
                  libc(function), FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG))
              .invokeExact(a, b, c);
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  private static long text(String text) {
    return Arena.global().allocateFrom(text).address();
  }

  private static void assertPasses(Class<?> main, Map<String, String> environment) {
    ChildJvm.Outcome outcome = ChildJvm.run(main, environment);
    assertThat(outcome.exitCode()).as(outcome.output()).isZero();
  }

  /** Functions that are never called stand for the handlers of three libraries. */
  static final class InstallsHandlers {
    private static long handlerOf(int signal) {
      MemorySegment action = Arena.global().allocate(256, 8);
      call("sigaction", signal, 0, action.address());
      return action.get(JAVA_LONG, 0);
    }

    private static void install(long handler, int... signals) {
      for (int signal : signals) {
        call("signal", signal, handler, 0);
      }
    }

    static void main() {
      long bystander = libc("getpid").address();
      long unknownCompiler = libc("cos").address();
      long driver =
          SymbolLookup.libraryLookup(Path.of(System.getenv("GAMBOA_CUDA_LIBRARY")), Arena.global())
              .findOrThrow("cuInit")
              .address();
      long jvm = handlerOf(SIGSEGV);

      SignalGuard guard = new SignalGuard();
      install(bystander, SIGUSR1, SIGFPE);
      guard.restore();
      assertThat(handlerOf(SIGUSR1)).isEqualTo(bystander);
      assertThat(handlerOf(SIGFPE)).isEqualTo(bystander);

      install(driver, SIGUSR1);
      guard.restore();
      assertThat(handlerOf(SIGUSR1)).as("after a driver took it").isEqualTo(bystander);

      install(unknownCompiler, SIGUSR1, SIGTERM);
      guard.restore();
      install(unknownCompiler, SIGSEGV, SIGXFSZ);
      guard.restore();
      assertThat(handlerOf(SIGUSR1)).as("after an LLVM caught half-way").isEqualTo(bystander);
      assertThat(handlerOf(SIGSEGV)).isEqualTo(jvm);
      assertThat(handlerOf(SIGTERM)).isNotEqualTo(unknownCompiler);
      assertThat(guard.end()).as("the warning about SIGFPE").contains("libc.so", "libjsig");
    }
  }

  @Test
  void onlyADriversHandlersAreRemoved() {
    assertPasses(InstallsHandlers.class, ChildJvm.onCudaTestDriver());
  }

  static final class ListsDevices {
    private static MemorySegment at(long address) {
      return MemorySegment.ofAddress(address).reinterpret(1 << 20);
    }

    private static String getenv(String name) {
      return at(call("getenv", text(name), 0, 0)).getString(0);
    }

    static void main() {
      // From now on the list is libc's own, which the next setenv would change or free.
      call("setenv", text("BEFORE"), text("kept"), 1);
      MemorySegment list = at(at(call("dlsym", 0, text("environ"), 0)).get(JAVA_LONG, 0));
      int count = 0;
      while (list.getAtIndex(JAVA_LONG, count) != 0) {
        count++;
      }
      list = list.asSlice(0, (count + 1L) * Long.BYTES);
      byte[] before = list.toArray(JAVA_BYTE);

      var _ = Devices.all();

      assertThat(list.toArray(JAVA_BYTE)).as("what a reader may be in").isEqualTo(before);
      call("setenv", text("AFTER"), text("added"), 1);
      assertThat(getenv("BEFORE") + getenv("AFTER")).isEqualTo("keptadded");
      assertThat(getenv("CL_DISABLE_STACK_TRACE")).isEqualTo("1");
      assertThat(getenv("POCL_SIGFPE_HANDLER")).as("the user's own").isEqualTo("1");
    }
  }

  @Test
  void listingDisturbsNoReaderOfTheEnvironment(@TempDir Path noDrivers) {
    assertPasses(
        ListsDevices.class,
        Map.of(
            "GAMBOA_RUNTIMES", "opencl",
            "OCL_ICD_VENDORS", noDrivers.toString(),
            "POCL_SIGFPE_HANDLER", "1"));
  }
}
