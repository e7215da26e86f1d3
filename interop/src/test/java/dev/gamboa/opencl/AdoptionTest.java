package dev.gamboa.opencl;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.ChildJvm;
import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.OpenClInterop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The owner here is written in raw OpenCL calls, with a context of its own. */
class AdoptionTest {
  private final Arena arena = Arena.ofAuto();
  private final MemorySegment status = arena.allocate(JAVA_INT);
  private final Device listed = ChildJvm.deviceWith(ForeignRuntime.OPENCL);
  private MemorySegment deviceId;
  private MemorySegment context;
  private MemorySegment queue;
  private MemorySegment memory;

  @BeforeEach
  void createTheOwner() {
    try (Interop io = Interop.init(listed, InteropType.TARGET)) {
      deviceId = ((OpenClInterop) io).device();
    }
    context =
        OpenCl.clCreateContext(NULL, 1, arena.allocateFrom(ADDRESS, deviceId), NULL, NULL, status);
    queue = OpenCl.clCreateCommandQueue(context, deviceId, 0, status);
    memory = OpenCl.clCreateBuffer(context, OpenCl.CL_MEM_READ_WRITE(), 8, NULL, status);
    assertThat(status.get(JAVA_INT, 0)).isZero();
  }

  @AfterEach
  void releaseTheOwner() {
    assertThat(
            List.of(
                OpenCl.clReleaseMemObject(memory),
                OpenCl.clReleaseCommandQueue(queue),
                OpenCl.clReleaseContext(context)))
        .containsOnly(0);
    TestDriver.assertAllClean();
  }

  private void ownerFills(MemorySegment buffer, int value, long bytes) {
    assertThat(
            OpenCl.clEnqueueFillBuffer(
                queue, buffer, arena.allocateFrom(JAVA_INT, value), 4, 0, bytes, 0, NULL, NULL))
        .isZero();
  }

  private int[] ownerReads() {
    MemorySegment values = arena.allocate(JAVA_INT, 2);
    assertThat(
            OpenCl.clEnqueueReadBuffer(
                queue, memory, OpenCl.CL_TRUE(), 0, 8, values, 0, NULL, NULL))
        .isZero();
    return values.toArray(JAVA_INT);
  }

  private int contextReferences() {
    assertThat(
            OpenCl.clGetContextInfo(context, OpenCl.CL_CONTEXT_REFERENCE_COUNT(), 4, status, NULL))
        .isZero();
    return status.get(JAVA_INT, 0);
  }

  @Test
  void aQueueIsAdoptedUsedAndLeftWorking() throws InterruptedException {
    int references = contextReferences();
    ownerFills(memory, 40, 8);
    Device adopted;
    try (Interop io = Interop.adopt(ForeignRuntime.OPENCL, queue);
        Program program = io.stream().device().compile(Data.KERNELS);
        DeviceBuffer theirs = io.stream().borrow(memory, 8);
        SharedBuffer ours = io.stream().device().allocateShared(8)) {
      adopted = io.stream().device();
      assertThat(adopted).isNotEqualTo(listed);
      assertThat(io.deviceNum()).isEqualTo(listed.number());
      assertThat(((OpenClInterop) io).deviceContext().address()).isEqualTo(context.address());
      io.stream().launch(program.kernel("add"), Grid.covering(2), theirs, 2, 2);
      ours.usedOn(io.stream());
      ownerFills(ours.handle(), 7, 8);
      io.use();
      assertThat(ours.segment().toArray(JAVA_INT)).containsExactly(7, 7);
      Data.upload(io.stream(), 1).close();
    }
    assertThat(ownerReads()).containsExactly(42, 42);
    // PoCL's workers let go of a finished command a moment after they report it.
    for (int tries = 0; tries < 1000 && contextReferences() != references; tries++) {
      Thread.sleep(10);
    }
    assertThat(contextReferences()).isEqualTo(references);
    assertThatIllegalStateException()
        .isThrownBy(adopted::newStream)
        .withMessageContaining("back to its owner");
  }

  @Test
  void twoAdoptionsOfOneContextShareADevice() {
    try (Interop first = Interop.adopt(ForeignRuntime.OPENCL, queue);
        Interop second = Interop.adopt(listed, ForeignRuntime.OPENCL, queue);
        DeviceStream own = listed.newStream();
        DeviceBuffer elsewhere = Data.upload(own, 5, 6);
        DeviceBuffer theirs = second.stream().borrow(memory, 8)) {
      assertThat(first.stream().device()).isEqualTo(second.stream().device());
      first.stream().waitFor(own.recordEvent());
      first.stream().copy(elsewhere, theirs);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> own.borrow(memory, 8))
          .withMessageContaining("context");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> first.stream().borrow(memory, 9))
          .withMessageContaining("8 bytes");
    }
    assertThat(ownerReads()).containsExactly(5, 6);
  }

  @Test
  void anOutOfOrderQueueIsRefusedByName() {
    MemorySegment unordered =
        OpenCl.clCreateCommandQueue(
            context, deviceId, OpenCl.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE(), status);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Interop.adopt(ForeignRuntime.OPENCL, unordered))
        .withMessageContaining("out-of-order");
    assertThat(OpenCl.clReleaseCommandQueue(unordered)).isZero();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Interop.adopt(ForeignRuntime.OPENCL, NULL));
    assertThatExceptionOfType(UnavailableException.class)
        .isThrownBy(() -> Interop.adopt(ForeignRuntime.SYCL, queue));
  }
}
