package dev.gamboa.cli;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Sets up a fault in the CUDA test driver, then runs the command line. The first argument is
 * "corrupt", or the name of a call to fail once.
 */
final class FaultyDriverMain {
  private static final int CUDA_ERROR_NOT_SUPPORTED = 801;

  private FaultyDriverMain() {}

  public static void main(String[] arguments) throws Throwable {
    if (arguments[0].equals("corrupt")) {
      control("gamboa_test_corrupt_copies", JAVA_INT).invoke(1);
    } else {
      control("gamboa_test_fail", ADDRESS, JAVA_LONG, JAVA_INT)
          .invoke(Arena.global().allocateFrom(arguments[0]), 0L, CUDA_ERROR_NOT_SUPPORTED);
    }
    Main.main(Arrays.copyOfRange(arguments, 1, arguments.length));
  }

  private static MethodHandle control(String name, MemoryLayout... parameters) {
    SymbolLookup driver =
        SymbolLookup.libraryLookup(Path.of(System.getenv("GAMBOA_CUDA_LIBRARY")), Arena.global());
    return Linker.nativeLinker()
        .downcallHandle(driver.findOrThrow(name), FunctionDescriptor.ofVoid(parameters));
  }
}
