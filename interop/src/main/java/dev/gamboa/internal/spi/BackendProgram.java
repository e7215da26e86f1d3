package dev.gamboa.internal.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loaded code. The core calls it under the program's lock. */
public interface BackendProgram {
  /** Returns the kernel with this name, or null if there is none. It is asked once for each. */
  @Nullable BackendKernel kernel(String name);

  /** Returns the names of the kernels, or nothing if the runtime does not tell. */
  List<String> kernelNames();

  /** Returns a new copy of the code, for {@link BackendContext#load}. */
  byte[] binary();

  /** Returns whether a stream can run the kernels without {@link #loadFor}. Needs no lock. */
  default boolean isLoadedFor(BackendStream stream) {
    return true;
  }

  /** Loads the code for a stream of the device's other runtime. */
  default void loadFor(BackendStream stream) {}

  /** Releases the program and its kernels. */
  void release();
}
