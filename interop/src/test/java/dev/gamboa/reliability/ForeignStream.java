package dev.gamboa.reliability;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.interop.HsaInterop;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.OpenClInterop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A stream in a context of its own where the runtime has those, made as another native library
 * would make it.
 */
record ForeignStream(MemorySegment handle, Runnable destroy) implements AutoCloseable {
  static ForeignStream create(Rig rig) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment cell = arena.allocate(ADDRESS);
      return switch (rig) {
        case CUDA -> ofCuda(cell);
        case HIP -> ofHip(cell);
        case HSA -> ofHsa(cell);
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

  private static ForeignStream ofHip(MemorySegment cell) {
    int callers = Rig.HIP.driver().contextDepth();
    check(Hip.hipSetDevice(0));
    check(Hip.hipStreamCreateWithFlags(cell, Hip.hipStreamNonBlocking()));
    check(Hip.hipSetDevice(callers));
    MemorySegment stream = cell.get(ADDRESS, 0);
    return new ForeignStream(stream, () -> check(Hip.hipStreamDestroy(stream)));
  }

  private static ForeignStream ofHsa(MemorySegment cell) {
    try (Interop io = Interop.init(Rig.HSA.device(), InteropType.TARGET)) {
      MemorySegment agent = ((HsaInterop) io).device().reinterpret(Long.BYTES);
      check(Hsa.hsa_queue_create(agent, 256, Hsa.HSA_QUEUE_TYPE_MULTI(), NULL, NULL, -1, -1, cell));
    }
    MemorySegment queue = cell.get(ADDRESS, 0);
    return new ForeignStream(queue, () -> check(Hsa.hsa_queue_destroy(queue)));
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
