package dev.gamboa.blas;

import static java.lang.foreign.MemorySegment.NULL;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.blas.generated.Cublas;
import dev.gamboa.device.Device;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.interop.Interop;
import java.lang.foreign.MemorySegment;

/** cuBLAS. */
final class CudaDialect implements Dialect {
  private static final Functions FUNCTIONS =
      new Functions(Cublas.class, ForeignRuntime.CUDA, "CUBLAS_STATUS_");

  /** The older functions also exist without {@code _v2}, with other parameters. */
  @Override
  public void call(String function, Object... arguments) {
    boolean newer = function.endsWith("Batched") || function.endsWith("Ex");
    FUNCTIONS.call("cublas" + function + (newer ? "" : "_v2"), arguments);
  }

  @Override
  public int operation(boolean transposed) {
    return transposed ? Cublas.CUBLAS_OP_T() : Cublas.CUBLAS_OP_N();
  }

  @Override
  public int pointerMode(boolean onDevice) {
    return onDevice ? Cublas.CUBLAS_POINTER_MODE_DEVICE() : Cublas.CUBLAS_POINTER_MODE_HOST();
  }

  @Override
  public int half() {
    return Cublas.CUDA_R_16F();
  }

  @Override
  public Object[] floatSums() {
    return new Object[] {Cublas.CUBLAS_COMPUTE_32F(), Cublas.CUBLAS_GEMM_DEFAULT()};
  }

  @Override
  public int hardwareQueues() {
    return 8;
  }

  @Override
  public long workspaceBytes(Device device) {
    return Double.parseDouble(device.info().version()) >= 9 ? 32 << 20 : 4 << 20;
  }

  /** The default mode has no TF32, but may add up a long sum's parts as halves. */
  @Override
  public void configure(MemorySegment handle) {
    int mode =
        Cublas.CUBLAS_DEFAULT_MATH() | Cublas.CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION();
    FUNCTIONS.call("cublasSetMathMode", handle, mode);
  }

  @Override
  public void setWorkspace(MemorySegment handle, MemorySegment memory, long bytes) {
    call("SetWorkspace", handle, memory, bytes);
  }

  @Override
  public void exchangeCaptureMode(MemorySegment cell) {
    var _ = Cuda.cuThreadExchangeStreamCaptureMode(cell);
  }

  @Override
  public void captureInfo(
      Interop io, MemorySegment stream, MemorySegment status, MemorySegment number) {
    io.check(
        Cuda.cuStreamGetCaptureInfo_v2(stream, status, number, NULL, NULL, NULL),
        "cuStreamGetCaptureInfo");
  }
}
