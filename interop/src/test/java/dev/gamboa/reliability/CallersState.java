package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.interop.CudaDriverInterop;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** What another library may have set on the calling thread. */
record CallersState(long context, int captureMode, int hipDevice) {
  /** Runs something with another context and device current, which must still be so afterwards. */
  static void assertKept(Runnable use) {
    try (Interop io =
        Interop.init(Rig.CUDA.neighbour(), InteropType.TARGET, ForeignRuntime.CUDA_DRIVER)) {
      assertThat(Cuda.cuCtxPushCurrent_v2(((CudaDriverInterop) io).deviceContext())).isZero();
    }
    try {
      assertThat(Hip.hipSetDevice(1)).isZero();
      CallersState before = now();
      use.run();
      assertThat(now()).isEqualTo(before);
    } finally {
      assertThat(Hip.hipSetDevice(0)).isZero();
      assertThat(Cuda.cuCtxPopCurrent_v2(MemorySegment.NULL)).isZero();
    }
  }

  private static CallersState now() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment context = arena.allocate(JAVA_LONG);
      assertThat(Cuda.cuCtxGetCurrent(context)).isZero();
      // The mode can only be read by swapping it.
      MemorySegment mode = arena.allocate(JAVA_INT);
      assertThat(Cuda.cuThreadExchangeStreamCaptureMode(mode)).isZero();
      CallersState state =
          new CallersState(
              context.get(JAVA_LONG, 0), mode.get(JAVA_INT, 0), Rig.HIP.driver().contextDepth());
      assertThat(Cuda.cuThreadExchangeStreamCaptureMode(mode)).isZero();
      return state;
    }
  }
}
