package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntSupplier;

/** A page that another library has pinned, as PyTorch does for its tensors. */
record Pinned(MemorySegment segment, Runnable free) implements AutoCloseable {
  private static final int BYTES = 4096;
  private static final int PORTABLE_AND_MAPPED = 3;

  static Pinned allocate(Rig rig) {
    MemorySegment cell = Arena.ofAuto().allocate(ADDRESS);
    call(
        rig,
        () -> Cuda.cuMemHostAlloc(cell, BYTES, PORTABLE_AND_MAPPED),
        () -> Hip.hipHostMalloc(cell, BYTES, PORTABLE_AND_MAPPED));
    MemorySegment page = cell.get(ADDRESS, 0).reinterpret(BYTES);
    return new Pinned(
        page, () -> call(rig, () -> Cuda.cuMemFreeHost(page), () -> Hip.hipHostFree(page)));
  }

  /** Registers the first page of a segment. */
  static Pinned register(Rig rig, MemorySegment pages) {
    call(
        rig,
        () -> Cuda.cuMemHostRegister_v2(pages, BYTES, PORTABLE_AND_MAPPED),
        () -> Hip.hipHostRegister(pages, BYTES, PORTABLE_AND_MAPPED));
    return new Pinned(
        pages.asSlice(0, BYTES),
        () -> call(rig, () -> Cuda.cuMemHostUnregister(pages), () -> Hip.hipHostUnregister(pages)));
  }

  private static void call(Rig rig, IntSupplier onCuda, IntSupplier onHip) {
    if (rig == Rig.HIP) {
      assertThat(onHip.getAsInt()).isZero();
      return;
    }
    try (Interop io = Interop.init(rig.device(), InteropType.TARGET, ForeignRuntime.CUDA_DRIVER)) {
      assertThat(Cuda.cuCtxPushCurrent_v2(io.getPtr(Property.DEVICE_CONTEXT))).isZero();
      assertThat(onCuda.getAsInt()).isZero();
      assertThat(Cuda.cuCtxPopCurrent_v2(Arena.ofAuto().allocate(ADDRESS))).isZero();
    }
  }

  @Override
  public void close() {
    free.run();
  }
}
