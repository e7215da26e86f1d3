package dev.gamboa.device;

import dev.gamboa.internal.kernel.BoundKernels;
import dev.gamboa.internal.kernel.CoreProgram;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Kernels compiled or loaded for one device. Safe from any thread.
 *
 * {@snippet :
 * try (Program program = device.compile(Source.read(Path.of("scale.cu")))) {
 *   stream.launch(program.kernel("scale"), Grid.covering(n), buffer, n);
 * }
 * }
 */
public sealed interface Program extends AutoCloseable permits CoreProgram {
  /** Returns the device whose streams can launch these kernels. */
  Device device();

  /**
   * Returns the kernel with this name. It belongs to the program and needs no closing.
   *
   * <p>A C++ kernel goes by {@code blur}, {@code image::blur}, {@code blur<float, 3>} or {@code
   * blur(float *, int)}, whichever is enough to tell it from the others, or by its mangled name.
   *
   * @throws IllegalArgumentException if there is none or more than one, listing the candidates
   */
  Kernel kernel(String name);

  /**
   * Implements an interface whose methods launch the kernels of the same names. The result is safe
   * from any thread, is valid while the program is open, and needs no closing.
   *
   * <p>Each abstract method returns {@code void}, and takes the {@link Operations} to launch on, a
   * {@link Grid}, and then the kernel's arguments: primitives, buffers, and a {@link MemorySegment}
   * for a struct. Among C++ overloads and template instances, it launches the one that it fits.
   *
   * {@snippet :
   * interface Kernels {
   *   void scale(Operations on, Grid grid, DeviceArray<float[]> x, float factor);
   * }
   * Kernels kernels = program.bind(Kernels.class);
   * kernels.scale(stream, Grid.exactly(n), buffer.as(float[].class), 2);
   * }
   *
   * @throws IllegalArgumentException if any method does not fit its kernel, listing every mismatch
   */
  default <T> T bind(Class<T> kernels) {
    return BoundKernels.bind(this, kernels);
  }

  /** Returns a name for each kernel that {@link #kernel} takes, in alphabetical order. */
  List<String> kernelNames();

  /**
   * Returns the compiler's warnings, also if the program came from the cache. It is empty if there
   * were none, or if the program was loaded from a binary.
   */
  String log();

  /**
   * Returns a {@code __constant__} or {@code __device__} variable, by its C++ name. The program
   * owns the buffer: closing it does nothing, and it closes with the program.
   *
   * <p>Work on the buffer is ordered with the program's launches on every stream. Two launches are
   * ordered by it only if one names it in {@link Launch#uses}.
   *
   * @throws IllegalArgumentException if there is none or more than one, listing the candidates
   * @throws UnavailableException on OpenCL, which gives the host no way to a program's variables
   */
  DeviceBuffer global(String name);

  /**
   * Returns the {@code CUmodule}, {@code hipModule_t} or {@code cl_program} as an address, for the
   * raw bindings. On a device with HSA alone, the address is the value of the {@code
   * hsa_executable_t}. It is valid while the program is open, and the caller must not release it.
   */
  MemorySegment handle();

  /** Returns the compiled code, on the heap, in a form that {@link Device#load} takes. */
  MemorySegment binary();

  /**
   * Gives the program up. Launches already queued still run. Safe with work in flight or racing
   * another thread, and does nothing a second time.
   */
  @Override
  void close();
}
