package dev.gamboa.internal.backend;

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

  /** Releases the program and its kernels. */
  void release();
}
