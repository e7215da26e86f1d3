package dev.gamboa.device;

import dev.gamboa.internal.kernel.CoreProgram;
import java.lang.foreign.MemorySegment;

/** Kernels compiled or loaded for one device. Safe from any thread. */
public sealed interface Program extends AutoCloseable permits CoreProgram {
  /** Returns the device whose streams can launch these kernels. */
  Device device();

  /**
   * Returns the kernel with this name. It belongs to the program and needs no closing.
   *
   * @throws IllegalArgumentException if there is none
   */
  Kernel kernel(String name);

  /** Returns the compiled code, on the heap, in a form that {@link Device#load} takes. */
  MemorySegment binary();

  /**
   * Gives the program up. Launches already queued still run. Safe with work in flight or racing
   * another thread, and does nothing a second time.
   */
  @Override
  void close();
}
