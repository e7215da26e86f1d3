package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.internal.backend.PlatformFacts;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.function.Supplier;
import org.apache.commons.lang3.SystemUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Keeps the JVM's signal handlers, which PoCL and its LLVM replace. The JVM relies on them for
 * {@code 7 / 0}, null checks and stack overflows, and when it takes one of those signals under
 * LLVM's handler, LLVM deletes the files of any build in progress.
 *
 * <p>PoCL is asked not to take SIGFPE, and LLVM is made to install its handlers now, once, so that
 * the JVM's can be put back for good. Where either fails, restoring after each call that may
 * install them keeps the JVM sound but for the length of that call.
 */
enum SignalGuard {
  ON,
  OFF;

  /**
   * Held while devices are first listed, which is when the handlers are replaced. A literal is one
   * object in the whole JVM, so a copy of this library in another class loader waits too, instead
   * of saving LLVM's handlers as the JVM's.
   */
  static final Object FIRST_LISTING = "gamboa: first listing of OpenCL devices";

  private static final int LAST_STANDARD_SIGNAL = 31;

  /** Larger than {@code struct sigaction} on any platform; only its first field is read. */
  private static final int ACTION_BYTES = 256;

  /** Guarded calls in progress. Only the first takes a snapshot: a later one might save LLVM's. */
  private static int guardedCalls;

  private static final class Libc {
    static final MethodHandle SIGACTION = link("sigaction", JAVA_INT, JAVA_INT, ADDRESS, ADDRESS);
    static final MethodHandle SETENV = link("setenv", JAVA_INT, ADDRESS, ADDRESS, JAVA_INT);

    /** An action for each signal, and at index 0 one to read into. */
    static final MemorySegment ACTIONS =
        Arena.global().allocate((LAST_STANDARD_SIGNAL + 1L) * ACTION_BYTES, Long.BYTES);

    static MethodHandle link(String name, MemoryLayout result, MemoryLayout... parameters) {
      Linker linker = Linker.nativeLinker();
      return linker.downcallHandle(
          linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(result, parameters));
    }
  }

  /**
   * Returns the guard for the first listing of platforms. It cannot wait to see if PoCL is among
   * them: a loader with several drivers asks each for its devices then, in order to sort them.
   */
  static SignalGuard forListing() {
    if (SystemUtils.IS_OS_WINDOWS) {
      return OFF;
    }
    try (Arena arena = Arena.ofConfined()) {
      var _ =
          (int)
              Libc.SETENV.invokeExact(
                  arena.allocateFrom("POCL_SIGFPE_HANDLER"), arena.allocateFrom("0"), 1);
      return ON;
    } catch (Throwable e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
  }

  static SignalGuard forPlatform(PlatformFacts platform) {
    if (SystemUtils.IS_OS_WINDOWS || !platform.name().contains("Portable Computing Language")) {
      return OFF;
    }
    MemorySegment install =
        SystemUtils.IS_OS_LINUX
            ? findInLoadedPocl("LLVMEnablePrettyStackTrace")
            : MemorySegment.NULL;
    if (install.address() != 0) {
      MethodHandle handle =
          Linker.nativeLinker().downcallHandle(install, FunctionDescriptor.ofVoid());
      enter();
      try {
        handle.invokeExact();
      } catch (Throwable e) {
        throw ExceptionUtils.asRuntimeException(e);
      } finally {
        leave();
      }
    }
    return ON;
  }

  private static MemorySegment findInLoadedPocl(String symbol) {
    int lazyAndOnlyIfLoaded = 0x1 | 0x4;
    try (Arena arena = Arena.ofConfined()) {
      var pocl =
          (MemorySegment)
              Libc.link("dlopen", ADDRESS, ADDRESS, JAVA_INT)
                  .invokeExact(arena.allocateFrom("libpocl.so.2"), lazyAndOnlyIfLoaded);
      return pocl.address() == 0
          ? pocl
          : (MemorySegment)
              Libc.link("dlsym", ADDRESS, ADDRESS, ADDRESS)
                  .invokeExact(pocl, arena.allocateFrom(symbol));
    } catch (Throwable e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
  }

  /** Makes a call, and puts back any handler that it replaced. */
  <T> T around(Supplier<T> call) {
    if (this == OFF) {
      return call.get();
    }
    enter();
    try {
      return call.get();
    } finally {
      leave();
    }
  }

  private static synchronized void enter() {
    if (guardedCalls++ == 0) {
      for (int signal = 1; signal <= LAST_STANDARD_SIGNAL; signal++) {
        sigaction(signal, MemorySegment.NULL, action(signal));
      }
    }
  }

  private static synchronized void leave() {
    guardedCalls--;
    MemorySegment now = action(0);
    for (int signal = 1; signal <= LAST_STANDARD_SIGNAL; signal++) {
      MemorySegment saved = action(signal);
      if (sigaction(signal, MemorySegment.NULL, now)
          && now.get(JAVA_LONG, 0) != saved.get(JAVA_LONG, 0)) {
        sigaction(signal, saved, MemorySegment.NULL);
      }
    }
  }

  private static MemorySegment action(int index) {
    return Libc.ACTIONS.asSlice((long) index * ACTION_BYTES, ACTION_BYTES);
  }

  private static boolean sigaction(int signal, MemorySegment action, MemorySegment previous) {
    try {
      return (int) Libc.SIGACTION.invokeExact(signal, action, previous) == 0;
    } catch (Throwable e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
  }
}
