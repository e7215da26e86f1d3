package dev.gamboa.internal.support.signals;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The C library's calls for signals and loaded libraries. File names are bytes, as Latin-1. */
final class Libc {
  private static final int LAZY_AND_ONLY_IF_LOADED = 0x1 | 0x4;
  private static final long WHOLE_PROCESS = 0;

  /**
   * The JVM takes some ten milliseconds to link each new signature, and these calls are made at
   * every start. So they share the one that the loader has linked: on a 64-bit platform each
   * integer or pointer has a register to itself, and a narrower or an unused one does no harm.
   */
  private static final MethodHandle SIX_WORDS =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private static final MemorySegment SIGACTION = function("sigaction");
  private static final MemorySegment DLADDR = function("dladdr");

  private Libc() {}

  private static MemorySegment function(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  static long call(MemorySegment function, long a, long b, long c) {
    try {
      return (long) SIX_WORDS.invokeExact(function, a, b, c, 0L, 0L, 0L);
    } catch (Throwable failure) {
      throw ExceptionUtils.<RuntimeException>rethrow(failure);
    }
  }

  static void sigaction(int signal, MemorySegment action, MemorySegment previous) {
    try {
      call(SIGACTION, signal, action.address(), previous.address());
    } finally {
      Reference.reachabilityFence(action);
      Reference.reachabilityFence(previous);
    }
  }

  /**
   * Adds a variable unless it is set. {@code setenv} frees the list that another thread's {@code
   * getenv} may be reading, so this publishes a longer copy and frees nothing. Linux only.
   */
  static void setIfAbsent(String name, String value) {
    Arena forEver = Arena.global();
    if (call(function("getenv"), text(forEver, name), 0, 0) != 0) {
      return;
    }
    // The process's own symbol, since an executable may hold a copy that overrides libc's.
    MemorySegment environ =
        memoryAt(call(function("dlsym"), WHOLE_PROCESS, text(forEver, "environ"), 0));
    MemorySegment old = memoryAt(environ.get(JAVA_LONG, 0));
    long count = 0;
    while (old.address() != 0 && old.getAtIndex(JAVA_LONG, count) != 0) {
      count++;
    }
    MemorySegment longer = forEver.allocate(JAVA_LONG, count + 2);
    MemorySegment.copy(old, 0, longer, 0, count * Long.BYTES);
    longer.setAtIndex(JAVA_LONG, count, text(forEver, name + "=" + value));
    VarHandle.releaseFence();
    environ.set(JAVA_LONG, 0, longer.address());
  }

  private static MemorySegment memoryAt(long address) {
    return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE);
  }

  /** Returns the file that code is in, or nothing if the address is in no file. */
  static String libraryAt(long address) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment info = arena.allocate(JAVA_LONG, 4);
      boolean found = (int) call(DLADDR, address, info.address(), 0) != 0;
      return found ? memoryAt(info.get(JAVA_LONG, 0)).getString(0, ISO_8859_1) : "";
    }
  }

  /** Returns a symbol of a loaded library or of its dependencies, or 0. Linux only. */
  static long symbolIn(String library, String symbol) {
    try (Arena arena = Arena.ofConfined()) {
      long handle = call(function("dlopen"), text(arena, library), LAZY_AND_ONLY_IF_LOADED, 0);
      return handle == 0 ? 0 : call(function("dlsym"), handle, text(arena, symbol), 0);
    }
  }

  private static long text(Arena arena, String text) {
    return arena.allocateFrom(text, ISO_8859_1).address();
  }
}
