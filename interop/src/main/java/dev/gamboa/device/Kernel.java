package dev.gamboa.device;

import dev.gamboa.internal.kernel.CoreKernel;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One entry point of a {@link Program}, valid while that is open. Safe from any thread.
 *
 * {@snippet :
 * Kernel scale = program.kernel("scale");
 * stream.launch(scale, Grid.covering(n).group(scale.maxGroupSize()), buffer, n);
 * }
 */
public sealed interface Kernel permits CoreKernel {
  /** Returns the kernel's name, as {@link Program#kernelNames} has it. */
  String name();

  /**
   * Returns the position of a parameter's argument, for the setters of a {@link Launch}.
   *
   * @throws IllegalArgumentException if there is no such parameter, or its name is not known, as in
   *     most programs that were loaded from a binary
   */
  int indexOf(String parameterName);

  /** Returns the most work-items that one group of this kernel can have. */
  int maxGroupSize();

  /**
   * Returns how many registers each work-item uses; on AMD, how many vector registers.
   *
   * @throws UnavailableException on OpenCL, which does not tell
   */
  int registers();

  /**
   * Returns the group size with which the most work-items run at once. OpenCL and HSA cannot work
   * that out, so there it is the size that suits most kernels, within this kernel's limits.
   *
   * @param sharedBytes each group's dynamic shared memory
   * @throws IllegalArgumentException if no group can have that much
   */
  int suggestedGroupSize(int sharedBytes);

  /**
   * Returns how many such groups one compute unit runs at once.
   *
   * @param sharedBytes each group's dynamic shared memory
   * @throws IllegalArgumentException if the kernel cannot have such a group
   * @throws UnavailableException on OpenCL and on a device with HSA alone, which do not tell
   */
  int groupsPerUnit(int groupSize, int sharedBytes);

  /**
   * Returns the {@code CUfunction}, {@code hipFunction_t} or {@code cl_kernel} as an address, for
   * the raw bindings. On a device with HSA alone it is a dispatch packet's {@code kernel_object}.
   * It is valid while the program is open, and the caller must not release it. A {@code cl_kernel}
   * holds its arguments, so no other thread may launch this kernel while the caller uses one.
   */
  MemorySegment handle();

  /**
   * Checks and encodes a launch once, to be queued many times. The arguments are those of {@link
   * DeviceStream#launch(Kernel, Grid, Object...)}.
   */
  Launch prepare(Grid grid, @Nullable Object... arguments);
}
