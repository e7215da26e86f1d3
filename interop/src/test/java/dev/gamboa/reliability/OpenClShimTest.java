package dev.gamboa.reliability;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.Program;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.OpenClInterop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A deliberately wrong client, to prove that each check of the shim fires. */
class OpenClShimTest {
  private final TestDriver shim = Rig.OPENCL.driver();
  private final Device device = Rig.OPENCL.device();
  private final Interop io = Interop.init(device, InteropType.TARGETSYNC);
  private final MemorySegment queue = ((OpenClInterop) io).targetsync();
  private final MemorySegment host = Arena.ofAuto().allocate(4096, 4096);
  private final MemorySegment memory =
      OpenCl.clCreateBuffer(
          ((OpenClInterop) io).deviceContext(), OpenCl.CL_MEM_USE_HOST_PTR(), 4096, host, NULL);

  @AfterEach
  void leavesNothingBehind() {
    io.close();
    Rig.assertAllClean();
  }

  @Test
  void dataCrossesOnlyAtAMapOrAnUnmap() {
    try (DeviceBuffer buffer = io.stream().borrow(memory, 4)) {
      io.stream().fill(buffer, (byte) 1);
      io.use();
      assertThat(host.get(JAVA_BYTE, 0)).isZero();
      map();
      assertThat(host.get(JAVA_BYTE, 0)).isOne();
      host.set(JAVA_INT, 0, 2);
      unmap();
      assertThat(Data.ints(io.stream(), buffer)).containsExactly(2);
    }
    release();
  }

  @Test
  void aMappedBufferCannotBeUsedMappedAgainOrReleased() {
    map();
    try (DeviceBuffer buffer = io.stream().borrow(memory, 4096);
        Program program = Kernels.load(device)) {
      DeviceBuffer part = buffer.slice(device.info().sliceAlignment(), 4);
      assertThatThrownBy(() -> io.stream().fill(buffer, (byte) 1))
          .isInstanceOf(DeviceException.class);
      assertThatThrownBy(() -> io.stream().launch(program.kernel("add"), Kernels.ONE, part, 1))
          .isInstanceOf(DeviceException.class);
    }
    map();
    release();
    assertThat(shim.violations())
        .containsExactly(
            "clEnqueueFillBuffer: the buffer is mapped",
            "clEnqueueNDRangeKernel: the buffer is mapped",
            "clEnqueueMapBuffer: the buffer is mapped already",
            "clReleaseMemObject: the buffer is still mapped");
  }

  @Test
  void aStrayUnmapALeakAndASecondReleaseAreSeen() {
    unmap();
    assertThat(shim.leaks()).contains("memory 0x" + Long.toHexString(memory.address()));
    release();
    release();
    assertThat(shim.violations())
        .containsExactly(
            "clEnqueueUnmapMemObject: the buffer is not mapped there",
            "clReleaseMemObject: a handle is wild or has been released");
  }

  private void map() {
    var _ =
        OpenCl.clEnqueueMapBuffer(
            queue, memory, OpenCl.CL_TRUE(), OpenCl.CL_MAP_WRITE(), 0, 4096, 0, NULL, NULL, NULL);
  }

  private void unmap() {
    var _ = OpenCl.clEnqueueUnmapMemObject(queue, memory, host, 0, NULL, NULL);
  }

  private void release() {
    var _ = OpenCl.clReleaseMemObject(memory);
  }
}
