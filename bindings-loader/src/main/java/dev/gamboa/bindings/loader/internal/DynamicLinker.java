package dev.gamboa.bindings.loader.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Asks {@code dlopen} what the JDK does not tell. Handles are linked per use, not statically,
 * because linking throws where native access is denied.
 */
final class DynamicLinker {
  private static final int RTLD_LAZY = 1;
  // These two have other values, or none, outside Linux.
  private static final int RTLD_NOLOAD = 4;
  private static final int RTLD_DI_LINKMAP = 2;

  private final MethodHandle dlopen =
      link("dlopen", FunctionDescriptor.of(ADDRESS, ADDRESS, JAVA_INT));
  private final MethodHandle dlclose = link("dlclose", FunctionDescriptor.of(JAVA_INT, ADDRESS));

  /** Why a library does not load. */
  String failure(String location) {
    MethodHandle dlerror = link("dlerror", FunctionDescriptor.of(ADDRESS));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocateFrom(location);
      // The JVM's own dlsym calls clear the error, and it makes them as code first runs.
      for (int attempt = 0; attempt < 3; attempt++) {
        MemorySegment handle = (MemorySegment) call(dlopen, name, RTLD_LAZY);
        MemorySegment error = (MemorySegment) call(dlerror);
        if (handle.address() != 0) {
          call(dlclose, handle);
          return "failed once, then loaded";
        }
        if (error.address() != 0) {
          return string(error);
        }
      }
    }
    return "the dynamic linker gave no reason";
  }

  /** The file behind a name, if the process has loaded it. Linux only. */
  Optional<Path> residentFile(String name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handle =
          (MemorySegment) call(dlopen, arena.allocateFrom(name), RTLD_LAZY | RTLD_NOLOAD);
      if (handle.address() == 0) {
        return Optional.empty();
      }
      try {
        return fileOf(handle, arena);
      } finally {
        call(dlclose, handle);
      }
    }
  }

  private static Optional<Path> fileOf(MemorySegment handle, Arena arena) {
    MethodHandle dlinfo =
        link("dlinfo", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, ADDRESS));
    MemorySegment result = arena.allocate(ADDRESS);
    if ((int) call(dlinfo, handle, RTLD_DI_LINKMAP, result) != 0) {
      return Optional.empty();
    }
    // struct link_map starts with the load address and then the file name.
    MemorySegment linkMap = result.get(ADDRESS, 0).reinterpret(2 * ADDRESS.byteSize());
    return Folders.parse(string(linkMap.getAtIndex(ADDRESS, 1)));
  }

  private static String string(MemorySegment pointer) {
    return pointer.reinterpret(Long.MAX_VALUE).getString(0);
  }

  private static MethodHandle link(String function, FunctionDescriptor descriptor) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(function), descriptor);
  }

  private static Object call(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("A downcall threw a checked exception", e);
    }
  }
}
