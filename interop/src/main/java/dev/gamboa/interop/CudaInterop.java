package dev.gamboa.interop;

import java.lang.foreign.MemorySegment;

/** The handles of the CUDA runtime API. They are lent, as {@link Interop} describes. */
public interface CudaInterop extends Interop {
  /** Returns the device ordinal, for {@code cudaSetDevice}. */
  int device();

  /** Returns the {@code cudaStream_t}; fails with {@link ReturnCode#NO_VALUE} if there is none. */
  MemorySegment targetsync();
}
