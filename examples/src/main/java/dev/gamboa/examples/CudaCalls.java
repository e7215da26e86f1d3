package dev.gamboa.examples;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gamboa.bindings.cuda.Cuda;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.apache.commons.lang3.Validate;

/** What native code does around a call of the CUDA driver. */
public final class CudaCalls {
  private CudaCalls() {}

  public static void check(int status) {
    if (status != Cuda.CUDA_SUCCESS()) {
      throw new IllegalStateException("The CUDA driver failed with status " + status);
    }
  }

  /** Makes calls with a context current. That is state of a platform thread, so this needs one. */
  public static void inContext(MemorySegment context, Runnable calls) {
    Validate.validState(!Thread.currentThread().isVirtual(), "Needs a platform thread");
    check(Cuda.cuCtxPushCurrent_v2(context));
    try (Arena arena = Arena.ofConfined()) {
      try {
        calls.run();
      } finally {
        check(Cuda.cuCtxPopCurrent_v2(arena.allocate(ADDRESS)));
      }
    }
  }
}
