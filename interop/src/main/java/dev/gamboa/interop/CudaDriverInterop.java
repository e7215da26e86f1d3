package dev.gamboa.interop;

import java.lang.foreign.MemorySegment;

/** The handles of the CUDA driver API. They are lent, as {@link Interop} describes. */
public interface CudaDriverInterop extends Interop {
  /** Returns the {@code CUdevice}. */
  int device();

  /** Returns the {@code CUcontext}. This library leaves it current on no thread. */
  MemorySegment deviceContext();

  /** Returns the {@code CUstream}; fails with {@link ReturnCode#NO_VALUE} if there is none. */
  MemorySegment targetsync();
}
