package dev.gamboa.reliability;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.OpenClInterop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A stream in a context of its own, made as another native library would make it. */
record ForeignStream(MemorySegment handle, Runnable destroy) implements AutoCloseable {
  static ForeignStream create(Rig rig) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment cell = arena.allocate(ADDRESS);
      return switch (rig) {
        case CUDA -> ofCuda(cell);
        case OPENCL -> ofOpenCl(cell);
      };
    }
  }

  private static ForeignStream ofCuda(MemorySegment cell) {
    check(Cuda.cuCtxCreate_v4(cell, NULL, 0, 0));
    MemorySegment context = cell.get(ADDRESS, 0);
    check(Cuda.cuStreamCreate(cell, Cuda.CU_STREAM_NON_BLOCKING()));
    MemorySegment stream = cell.get(ADDRESS, 0);
    check(Cuda.cuCtxPopCurrent_v2(cell));
    return new ForeignStream(stream, () -> check(Cuda.cuCtxDestroy_v2(context)));
  }

  private static ForeignStream ofOpenCl(MemorySegment cell) {
    MemorySegment device;
    try (Interop io = Interop.init(Rig.OPENCL.device(), InteropType.TARGET)) {
      device = ((OpenClInterop) io).device();
    }
    cell.set(ADDRESS, 0, device);
    MemorySegment context = OpenCl.clCreateContext(NULL, 1, cell, NULL, NULL, NULL);
    MemorySegment queue = OpenCl.clCreateCommandQueue(context, device, 0, NULL);
    return new ForeignStream(
        queue,
        () -> {
          check(OpenCl.clReleaseCommandQueue(queue));
          check(OpenCl.clReleaseContext(context));
        });
  }

  private static void check(int status) {
    assertThat(status).isZero();
  }

  @Override
  public void close() {
    destroy.run();
  }
}
