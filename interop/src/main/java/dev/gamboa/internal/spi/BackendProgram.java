package dev.gamboa.internal.spi;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loaded code. The core calls it under the program's lock. */
public interface BackendProgram {
  /** Where a variable is in the device's memory. */
  record Variable(MemorySegment address, long byteSize) {}

  /** Returns the kernel with this symbol, or null if there is none. */
  @Nullable BackendKernel kernel(String name);

  /** Returns the symbols of the kernels, or nothing if the runtime does not tell. */
  List<String> kernelNames();

  /** Returns a kernel's parameters if they are known without loading it, or else null. */
  default @Nullable List<Parameter> parametersOf(String kernel) {
    return null;
  }

  /** Finds out what it can of the parameters of whose types only the names are known. */
  default List<Parameter> measure(List<Parameter> parameters) {
    return parameters;
  }

  /** Returns the variable with this symbol, or null if there is none. */
  @Nullable Variable variable(String name);

  /** Returns the symbols of the variables, or nothing if the runtime does not tell. */
  List<String> variableNames();

  MemorySegment handle();

  /** Returns a new copy of the code, for {@link BackendContext#load}. */
  byte[] binary();

  /** Returns what the compiler told of the code beside the binary, for the cache to keep. */
  default String description() {
    return "";
  }

  /** Returns whether a stream can run the kernels without {@link #loadFor}. Needs no lock. */
  default boolean isLoadedFor(BackendStream stream) {
    return true;
  }

  /** Loads the code for a stream of the device's other runtime. */
  default void loadFor(BackendStream stream) {}

  /** Releases the program and its kernels. */
  void release();
}
