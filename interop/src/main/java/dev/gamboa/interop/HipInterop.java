package dev.gamboa.interop;

import java.lang.foreign.MemorySegment;

/**
 * The handles of HIP, which on an NVIDIA device are the CUDA driver's. They are lent, as {@link
 * Interop} describes.
 */
public interface HipInterop extends Interop {
  /** Returns the {@code hipDevice_t}. */
  int device();

  /** Returns the {@code hipCtx_t}. */
  MemorySegment deviceContext();

  /** Returns the {@code hipStream_t}; fails with {@link ReturnCode#NO_VALUE} if there is none. */
  MemorySegment targetsync();
}
