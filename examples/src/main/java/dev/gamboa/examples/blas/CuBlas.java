package dev.gamboa.examples.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.examples.CLibrary;
import dev.gamboa.examples.CudaCalls;
import dev.gamboa.examples.NotInstalledException;
import dev.gamboa.interop.CudaDriverInterop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.apache.commons.lang3.Validate;

/** cuBLAS on one of our CUDA streams. For one thread at a time, as a cuBLAS handle is. */
public final class CuBlas implements Gemm {
  private static final int NO_TRANSPOSE = 0;

  private final CLibrary cuBlas =
      CLibrary.find("libcublas.so.13", "libcublas.so.12", "libcublas.so.11")
          .orElseThrow(() -> new NotInstalledException("libcublas"));
  private final CudaDriverInterop io;
  private final MemorySegment context;
  private final MemorySegment handle;
  private boolean closed;

  public CuBlas(CudaDriverInterop io) {
    this.io = io;
    this.context = io.deviceContext();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment cell = arena.allocate(ADDRESS);
      call("cublasCreate_v2", cell);
      this.handle = cell.get(ADDRESS, 0);
    }
  }

  @Override
  public void multiply(int m, int n, int k, DeviceBuffer a, DeviceBuffer b, DeviceBuffer c) {
    Validate.validState(!closed, "The cuBLAS handle is closed");
    Operands.lend(io.stream(), m, n, k, a, b, c);
    call("cublasSetStream_v2", handle, io.targetsync());
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment one = arena.allocateFrom(JAVA_FLOAT, 1f);
      MemorySegment zero = arena.allocateFrom(JAVA_FLOAT, 0f);
      // cuBLAS is column-major, so it sees each matrix transposed, and C' = B' A'.
      call(
          "cublasSgemm_v2",
          handle,
          NO_TRANSPOSE,
          NO_TRANSPOSE,
          n,
          m,
          k,
          one,
          b.handle(),
          n,
          a.handle(),
          k,
          zero,
          c.handle(),
          n);
    }
  }

  /** Waits for the whole device, as {@code cublasDestroy} does, so keep and reuse this object. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      call("cublasDestroy_v2", handle);
    }
  }

  /** cuBLAS works in the thread's current context, and Gamboa leaves none current. */
  private void call(String function, Object... arguments) {
    CudaCalls.inContext(context, () -> cuBlas.check(function, arguments));
  }
}
