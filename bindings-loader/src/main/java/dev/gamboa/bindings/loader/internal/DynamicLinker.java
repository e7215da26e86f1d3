package dev.gamboa.bindings.loader.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.loader.internal.Opener.Refusal;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Asks {@code dlopen} what the JDK does not tell. The handle is linked at first use, not
 * statically, because linking throws where native access is denied.
 */
final class DynamicLinker {
  private static final int RTLD_LAZY = 1;
  private static final int RTLD_NOW = 2;
  // These two have other values, or none, outside Linux.
  private static final int RTLD_NOLOAD = 4;
  private static final int RTLD_DI_LINKMAP = 2;

  /**
   * The JVM takes milliseconds to link each new signature, so one serves every function, and Gamboa
   * uses the same. Arguments go in registers, where a narrower or an unused one does no harm.
   */
  private static final FunctionDescriptor SIX_WORDS =
      FunctionDescriptor.of(
          JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

  private static @Nullable MethodHandle words;

  private final MemorySegment dlopen = find("dlopen");
  private final MemorySegment dlclose = find("dlclose");

  /** Why a library does not load. */
  String failure(String location) {
    try (Arena arena = Arena.ofConfined()) {
      call(dlclose, open(location, RTLD_LAZY, arena), 0, 0);
      return "failed once, then loaded";
    } catch (Refusal refusal) {
      return String.valueOf(refusal.getMessage());
    }
  }

  /** Whether a library has a symbol. With {@code bindNow}, an undefined function refuses it. */
  boolean exports(String location, boolean bindNow, String symbol) throws Refusal {
    try (Arena arena = Arena.ofConfined()) {
      long handle = open(location, bindNow ? RTLD_NOW : RTLD_LAZY, arena);
      try {
        return call(find("dlsym"), handle, arena.allocateFrom(symbol).address(), 0) != 0;
      } finally {
        call(dlclose, handle, 0, 0);
      }
    }
  }

  private long open(String location, int mode, Arena arena) throws Refusal {
    MemorySegment dlerror = find("dlerror");
    long name = arena.allocateFrom(location).address();
    // The JVM's own dlsym calls clear the error, and it makes them as code first runs.
    for (int attempt = 0; attempt < 3; attempt++) {
      long handle = call(dlopen, name, mode, 0);
      long error = call(dlerror, 0, 0, 0);
      if (handle != 0) {
        return handle;
      }
      if (error != 0) {
        throw new Refusal(memoryAt(error).getString(0));
      }
    }
    throw new Refusal("the dynamic linker gave no reason");
  }

  /** The file behind a name, if the process has loaded it. Linux only. */
  Optional<Path> residentFile(String name) {
    try (Arena arena = Arena.ofConfined()) {
      long handle = call(dlopen, arena.allocateFrom(name).address(), RTLD_LAZY | RTLD_NOLOAD, 0);
      if (handle == 0) {
        return Optional.empty();
      }
      try {
        return fileOf(handle, arena);
      } finally {
        call(dlclose, handle, 0, 0);
      }
    }
  }

  private static Optional<Path> fileOf(long handle, Arena arena) {
    MemorySegment result = arena.allocate(JAVA_LONG);
    if ((int) call(find("dlinfo"), handle, RTLD_DI_LINKMAP, result.address()) != 0) {
      return Optional.empty();
    }
    // struct link_map starts with the load address and then the file name.
    MemorySegment linkMap = memoryAt(result.get(JAVA_LONG, 0));
    return Folders.parse(memoryAt(linkMap.getAtIndex(JAVA_LONG, 1)).getString(0));
  }

  private static MemorySegment memoryAt(long address) {
    return MemorySegment.ofAddress(address).reinterpret(Long.MAX_VALUE);
  }

  private static MemorySegment find(String function) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(function);
  }

  /** What a function such as {@code cuDriverGetVersion} stores, or 0 if it is absent or fails. */
  static int version(SymbolLookup library, String function) {
    return stored(library, function, 0, 0);
  }

  /** The same for a function with up to two more arguments after the place for its answer. */
  static int stored(SymbolLookup library, String function, int second, int third) {
    Optional<MemorySegment> address = library.find(function);
    if (address.isEmpty()) {
      return 0;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment answer = arena.allocate(JAVA_INT);
      call(address.get(), answer.address(), second, third);
      return answer.get(JAVA_INT, 0);
    }
  }

  private static synchronized MethodHandle words() {
    if (words == null) {
      words = Linker.nativeLinker().downcallHandle(SIX_WORDS);
    }
    return words;
  }

  private static long call(MemorySegment function, long first, long second, long third) {
    try {
      return (long) words().invokeExact(function, first, second, third, 0L, 0L, 0L);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("A downcall threw a checked exception", e);
    }
  }
}
