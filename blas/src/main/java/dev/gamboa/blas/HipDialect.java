package dev.gamboa.blas;

import static dev.gamboa.device.ForeignRuntime.HIP;
import static java.lang.foreign.MemorySegment.NULL;

import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.blas.generated.Hipblas;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.interop.Interop;
import java.lang.foreign.MemorySegment;
import org.apache.commons.lang3.Validate;

/** hipBLAS 2 and 3, which are a thin layer over rocBLAS. */
final class HipDialect implements Dialect {
  private static final Functions FUNCTIONS = new Functions(Hipblas.class, HIP, "HIPBLAS_STATUS_");

  private final boolean isVersion3 = Hipblas.library().hasSymbol("hipblasSetWorkspace");

  HipDialect() {
    if (Hipblas.library().hasSymbol("hipInit")
        && Hipblas.hipInit$address().address() != Hip.hipInit$address().address()) {
      throw new UnavailableException(
          HIP,
          "%s belongs to another HIP than %s. Install the hipBLAS of that ROCm, or set GAMBOA_HIPBLAS_LIBRARY to its path"
              .formatted(
                  Hipblas.library().file().orElseThrow(), Hip.library().file().orElseThrow()));
    }
  }

  /** Before version 3, the plain names that end in {@code Ex} take other constants. */
  @Override
  public void call(String function, Object... arguments) {
    boolean renamed = !isVersion3 && function.endsWith("Ex");
    FUNCTIONS.call("hipblas" + function + (renamed ? "_v2" : ""), arguments);
  }

  @Override
  public int operation(boolean transposed) {
    return transposed ? Hipblas.HIPBLAS_OP_T() : Hipblas.HIPBLAS_OP_N();
  }

  @Override
  public int pointerMode(boolean onDevice) {
    return onDevice ? Hipblas.HIPBLAS_POINTER_MODE_DEVICE() : Hipblas.HIPBLAS_POINTER_MODE_HOST();
  }

  @Override
  public int half() {
    return Hipblas.HIP_R_16F();
  }

  @Override
  public Object[] floatSums() {
    return new Object[] {Hipblas.HIPBLAS_COMPUTE_32F(), Hipblas.HIPBLAS_GEMM_DEFAULT()};
  }

  @Override
  public int hardwareQueues() {
    return 4;
  }

  /** As much as rocBLAS takes by itself. */
  @Override
  public long workspaceBytes(Device device) {
    return device.info().architecture().matches("gfx9[45].*") ? 128 << 20 : 32 << 20;
  }

  /** The first workspace that is set frees the handle's own, which waits for the device. */
  @Override
  public void configure(MemorySegment handle) {
    setWorkspace(handle, NULL, 0);
  }

  @Override
  public void setWorkspace(MemorySegment handle, MemorySegment memory, long bytes) {
    FUNCTIONS.call(
        isVersion3 ? "hipblasSetWorkspace" : "rocblas_set_workspace", handle, memory, bytes);
  }

  /** rocBLAS queries the old stream when it is given a new one. */
  @Override
  public void leaveStream(MemorySegment handle) {
    call("SetStream", handle, NULL);
  }

  /** The interop object holds nothing, and closing it would wait for the stream. */
  @Override
  public void checkStream(DeviceStream stream) {
    Validate.isTrue(
        Interop.of(stream).foreignRuntime() == HIP, "hipBLAS needs a HIP stream, not an HSA queue");
  }

  @Override
  public void exchangeCaptureMode(MemorySegment cell) {
    var _ = Hip.hipThreadExchangeStreamCaptureMode(cell);
  }

  @Override
  public void captureInfo(
      Interop io, MemorySegment stream, MemorySegment status, MemorySegment number) {
    if (stream.address() != 0) {
      io.check(
          Hip.hipStreamGetCaptureInfo_v2(stream, status, number, NULL, NULL, NULL),
          "hipStreamGetCaptureInfo");
    }
  }
}
