package dev.gamboa.internal.backend.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.device.DeviceException;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.support.Carriers;
import java.lang.foreign.MemorySegment;

/** A context on top of the thread's stack, which the runtime API and its libraries use too. */
record CudaScope(MemorySegment context) implements CallerScope {
  @Override
  public boolean isOfThread() {
    return true;
  }

  @Override
  public int enter() {
    assert !Carriers.mayMove();
    int status = Cuda.cuCtxPushCurrent_v2(context);
    if (status != 0) {
      throw failure(status, "cuCtxPushCurrent");
    }
    return 0;
  }

  /** A pop that fails may be reporting the error of earlier work, and may have taken effect. */
  @Override
  public void leave(int token) {
    if (Cuda.cuCtxPopCurrent_v2(MemorySegment.NULL) != 0) {
      MemorySegment cell = Scratch.ofThread();
      if (Cuda.cuCtxGetCurrent(cell) == 0 && cell.get(JAVA_LONG, 0) == context.address()) {
        var _ = Cuda.cuCtxPopCurrent_v2(cell);
      }
    }
  }

  /** Enters the context, which is where the driver can tell whether an error stays. */
  @Override
  public DeviceException failure(int status, String call) {
    return Carriers.briefly(
        () -> {
          int pushed = Cuda.cuCtxPushCurrent_v2(context);
          if (pushed != 0) {
            return CudaStatus.failure(status, call, () -> pushed);
          }
          try {
            return CudaStatus.failure(status, call);
          } finally {
            leave(0);
          }
        });
  }
}
