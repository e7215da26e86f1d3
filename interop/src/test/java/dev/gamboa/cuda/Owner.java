package dev.gamboa.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Another library on the CUDA test driver, with a context, a stream and two ints of its own. */
final class Owner implements AutoCloseable {
  final MemorySegment context;
  final MemorySegment stream;
  final MemorySegment memory;
  private final MemorySegment cell = Arena.ofAuto().allocate(JAVA_LONG);

  /** Its context stays current on this thread until it is closed. */
  Owner(int device) {
    assertThat(Devices.get(device).runtimes()).contains(ForeignRuntime.CUDA);
    context = result(Cuda.cuCtxCreate_v2(cell, 0, device));
    stream = result(Cuda.cuStreamCreate(cell, Cuda.CU_STREAM_NON_BLOCKING()));
    memory = result(Cuda.cuMemAlloc_v2(cell, 8));
  }

  private MemorySegment result(int status) {
    assertThat(status).isZero();
    return MemorySegment.ofAddress(cell.get(JAVA_LONG, 0));
  }

  MemorySegment currentContext() {
    return result(Cuda.cuCtxGetCurrent(cell));
  }

  void fill(int value) {
    assertThat(Cuda.cuMemsetD32Async(memory.address(), value, 2, stream)).isZero();
  }

  int[] read() {
    assertThat(Cuda.cuMemcpyDtoHAsync_v2(cell, memory.address(), 8, stream)).isZero();
    assertThat(Cuda.cuStreamSynchronize(stream)).isZero();
    return cell.toArray(JAVA_INT);
  }

  void beginCapture() {
    assertThat(Cuda.cuStreamBeginCapture_v2(stream, Cuda.CU_STREAM_CAPTURE_MODE_GLOBAL())).isZero();
  }

  /** Ends the capture, which fails if anything spoilt it, and runs the graph twice. */
  void endCaptureAndRunTwice() {
    MemorySegment graph = result(Cuda.cuStreamEndCapture(stream, cell));
    MemorySegment executable = result(Cuda.cuGraphInstantiateWithFlags(cell, graph, 0));
    assertThat(
            List.of(
                Cuda.cuGraphLaunch(executable, stream),
                Cuda.cuGraphLaunch(executable, stream),
                Cuda.cuStreamSynchronize(stream),
                Cuda.cuGraphExecDestroy(executable),
                Cuda.cuGraphDestroy(graph)))
        .containsOnly(0);
  }

  @Override
  public void close() {
    assertThat(List.of(Cuda.cuMemFree_v2(memory.address()), Cuda.cuStreamDestroy_v2(stream)))
        .containsOnly(0);
    assertThat(TestDriver.named("cuda").leaks())
        .as("what is left in the context")
        .singleElement()
        .asString()
        .startsWith("context");
    assertThat(Cuda.cuCtxDestroy_v2(context)).isZero();
  }
}
