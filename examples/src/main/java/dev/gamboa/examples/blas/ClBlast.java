package dev.gamboa.examples.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.examples.CLibrary;
import dev.gamboa.examples.NotInstalledException;
import dev.gamboa.interop.OpenClInterop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** CLBlast on one of our OpenCL queues. Its first product compiles kernels, for some seconds. */
public final class ClBlast implements Gemm {
  private static final int ROW_MAJOR = 101;
  private static final int NO_TRANSPOSE = 111;

  private final CLibrary clBlast =
      CLibrary.find("libclblast.so.1").orElseThrow(() -> new NotInstalledException("libclblast"));
  private final OpenClInterop io;

  public ClBlast(OpenClInterop io) {
    this.io = io;
  }

  @Override
  public void multiply(int m, int n, int k, DeviceBuffer a, DeviceBuffer b, DeviceBuffer c) {
    Operands.lend(io.stream(), m, n, k, a, b, c);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment queue = arena.allocateFrom(ADDRESS, io.targetsync());
      MemorySegment noEvent = MemorySegment.NULL;
      clBlast.check(
          "CLBlastSgemm",
          ROW_MAJOR,
          NO_TRANSPOSE,
          NO_TRANSPOSE,
          (long) m,
          (long) n,
          (long) k,
          1f,
          a.handle(),
          0L,
          (long) k,
          b.handle(),
          0L,
          (long) n,
          0f,
          c.handle(),
          0L,
          (long) n,
          queue,
          noEvent);
    }
  }

  /** CLBlast keeps nothing for a queue. */
  @Override
  public void close() {}
}
