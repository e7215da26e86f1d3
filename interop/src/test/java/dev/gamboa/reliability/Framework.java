package dev.gamboa.reliability;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.device.Devices;
import dev.gamboa.interop.Interop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntSupplier;

/**
 * Native code on CUDA or HIP that owns a stream and one int. Its context on the second card stays
 * current on this thread until it is closed.
 */
final class Framework implements AutoCloseable {
  enum Stream {
    CREATED,
    NULL,
    LEGACY,
    PER_THREAD
  }

  final MemorySegment value;
  final MemorySegment stream;

  /** What to give for adoption. Up to 6.2, HIP itself does not take its legacy handle. */
  final MemorySegment handle;

  private final Rig rig;
  private final MemorySegment context;
  private final MemorySegment cell = Arena.ofAuto().allocate(ADDRESS);
  private boolean hasStreamToDestroy;

  Framework(Rig rig, Stream kind) {
    this.rig = rig;
    var _ = Devices.all();
    context = call(() -> Cuda.cuCtxCreate_v2(cell, 0, 1), () -> Hip.hipSetDevice(1));
    value = allocate(Integer.BYTES);
    hasStreamToDestroy = kind == Stream.CREATED;
    handle =
        hasStreamToDestroy
            ? call(() -> Cuda.cuStreamCreate(cell, 1), () -> Hip.hipStreamCreateWithFlags(cell, 1))
            : MemorySegment.ofAddress(
                kind == Stream.PER_THREAD ? 2 : kind == Stream.LEGACY ? 1 : 0);
    stream = kind == Stream.LEGACY ? NULL : handle;
  }

  private MemorySegment call(IntSupplier cuda, IntSupplier hip) {
    assertThat((rig == Rig.CUDA ? cuda : hip).getAsInt()).isZero();
    return cell.get(ADDRESS, 0);
  }

  /** Both makers' devices offer HIP here, so its streams need their device named. */
  Interop adopt() {
    return rig == Rig.CUDA
        ? Interop.adopt(rig.runtime, handle)
        : Interop.adopt(rig.devices().getLast(), rig.runtime, handle);
  }

  MemorySegment allocate(long bytes) {
    return call(() -> Cuda.cuMemAlloc_v2(cell, bytes), () -> Hip.hipMalloc(cell, bytes));
  }

  void free(MemorySegment pointer) {
    call(() -> Cuda.cuMemFree_v2(pointer.address()), () -> Hip.hipFree(pointer));
  }

  void register(MemorySegment host) {
    int portableAndMapped = 3;
    call(
        () -> Cuda.cuMemHostRegister_v2(host, host.byteSize(), portableAndMapped),
        () -> Hip.hipHostRegister(host, host.byteSize(), portableAndMapped));
  }

  void unregister(MemorySegment host) {
    call(() -> Cuda.cuMemHostUnregister(host), () -> Hip.hipHostUnregister(host));
  }

  void set(int to) {
    call(
        () -> Cuda.cuMemsetD32Async(value.address(), to, 1, stream),
        () -> Hip.hipMemsetD32Async(value, to, 1, stream));
  }

  void setFrom(MemorySegment source) {
    call(
        () -> Cuda.cuMemcpyAsync(value.address(), source.address(), 4, stream),
        () -> Hip.hipMemcpyAsync(value, source, 4, Hip.hipMemcpyDefault(), stream));
  }

  void synchronize() {
    call(() -> Cuda.cuStreamSynchronize(stream), () -> Hip.hipStreamSynchronize(stream));
  }

  int get() {
    call(
        () -> Cuda.cuMemcpyDtoHAsync_v2(cell, value.address(), 4, stream),
        () -> Hip.hipMemcpyAsync(cell, value, 4, Hip.hipMemcpyDefault(), stream));
    synchronize();
    return cell.get(JAVA_INT, 0);
  }

  void beginCapture() {
    call(() -> Cuda.cuStreamBeginCapture_v2(stream, 0), () -> Hip.hipStreamBeginCapture(stream, 0));
  }

  /** Fails if anything spoilt the capture. */
  void endCaptureAndRun() {
    MemorySegment graph =
        call(
            () -> Cuda.cuStreamEndCapture(stream, cell),
            () -> Hip.hipStreamEndCapture(stream, cell));
    MemorySegment executable =
        call(
            () -> Cuda.cuGraphInstantiateWithFlags(cell, graph, 0),
            () -> Hip.hipGraphInstantiateWithFlags(cell, graph, 0));
    call(
        () -> Cuda.cuGraphLaunch(executable, stream), () -> Hip.hipGraphLaunch(executable, stream));
    synchronize();
    call(() -> Cuda.cuGraphExecDestroy(executable), () -> Hip.hipGraphExecDestroy(executable));
    call(() -> Cuda.cuGraphDestroy(graph), () -> Hip.hipGraphDestroy(graph));
  }

  void destroyStream() {
    if (hasStreamToDestroy) {
      hasStreamToDestroy = false;
      call(() -> Cuda.cuStreamDestroy_v2(stream), () -> Hip.hipStreamDestroy(stream));
    }
  }

  @Override
  public void close() {
    free(value);
    destroyStream();
    if (rig == Rig.CUDA) {
      assertThat(rig.driver().leaks()).as("what is left").allMatch(s -> s.startsWith("context"));
    }
    call(() -> Cuda.cuCtxDestroy_v2(context), () -> Hip.hipSetDevice(0));
  }
}
