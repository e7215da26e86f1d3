package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.gamboa.internal.backend.PlatformFacts;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.SystemUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the JVM's signal handlers, which PoCL and its LLVM replace. The JVM relies on them for
 * {@code 7 / 0}, null checks and stack overflows, and when it takes one of those signals under
 * LLVM's handler, LLVM deletes the files of any build in progress.
 *
 * <p>PoCL is asked not to take SIGFPE, and LLVM is made to install its handlers now, once, so that
 * the JVM's can be put back for good. Where either fails, restoring after each call that may
 * install them keeps the JVM sound but for the length of that call.
 */
final class SignalGuard {
  private static final SignalGuard NONE = new SignalGuard(null);
  private static final int LAST_STANDARD_SIGNAL = 31;

  /** Larger than {@code struct sigaction} on any platform; only its first field is read. */
  private static final int ACTION_BYTES = 256;

  private final @Nullable MethodHandle sigaction;

  private SignalGuard(@Nullable MethodHandle sigaction) {
    this.sigaction = sigaction;
  }

  /** Must be called before the platform is asked for its devices. */
  static SignalGuard forPlatform(PlatformFacts platform) {
    if (SystemUtils.IS_OS_WINDOWS || !platform.name().contains("Portable Computing Language")) {
      return NONE;
    }
    SignalGuard guard =
        new SignalGuard(
            libc("sigaction", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS)));
    MethodHandle setenv =
        libc("setenv", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));
    try (Arena arena = Arena.ofConfined()) {
      var _ =
          (int)
              setenv.invokeExact(
                  arena.allocateFrom("POCL_SIGFPE_HANDLER"), arena.allocateFrom("0"), 1);
    } catch (Throwable e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
    guard.spendLlvmHandlers();
    return guard;
  }

  private static MethodHandle libc(String name, FunctionDescriptor descriptor) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor);
  }

  private void spendLlvmHandlers() {
    Optional<MemorySegment> install;
    try {
      // The ICD loader has loaded it already, so this finds that very copy by its name.
      install =
          SymbolLookup.libraryLookup("libpocl.so.2", Arena.global())
              .find("LLVMEnablePrettyStackTrace");
    } catch (IllegalArgumentException e) {
      return;
    }
    if (install.isPresent()) {
      MethodHandle handle =
          Linker.nativeLinker().downcallHandle(install.get(), FunctionDescriptor.ofVoid());
      var _ =
          around(
              () -> {
                try {
                  handle.invokeExact();
                  return handle;
                } catch (Throwable e) {
                  throw ExceptionUtils.asRuntimeException(e);
                }
              });
    }
  }

  /** Makes a call, and puts back any handler that it replaced. */
  <T> T around(Supplier<T> call) {
    if (sigaction == null) {
      return call.get();
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment now = arena.allocate(ACTION_BYTES, Long.BYTES);
      MemorySegment[] saved = new MemorySegment[LAST_STANDARD_SIGNAL + 1];
      for (int signal = 1; signal <= LAST_STANDARD_SIGNAL; signal++) {
        saved[signal] = arena.allocate(ACTION_BYTES, Long.BYTES);
        sigaction(signal, MemorySegment.NULL, saved[signal]);
      }
      try {
        return call.get();
      } finally {
        for (int signal = 1; signal <= LAST_STANDARD_SIGNAL; signal++) {
          if (sigaction(signal, MemorySegment.NULL, now)
              && now.get(JAVA_LONG, 0) != saved[signal].get(JAVA_LONG, 0)) {
            sigaction(signal, saved[signal], MemorySegment.NULL);
          }
        }
      }
    }
  }

  private boolean sigaction(int signal, MemorySegment action, MemorySegment previous) {
    try {
      return (int) requireNonNull(sigaction).invokeExact(signal, action, previous) == 0;
    } catch (Throwable e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
  }
}
