package dev.gamboa.examples.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.blas.Blas;
import dev.gamboa.blas.Matrix;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import dev.gamboa.examples.Pocl;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.OpenClInterop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ClBlastTest {
  private final Device device = Pocl.device();

  @Test
  void multipliesBetweenTwoKernels() {
    assertThat(GemmBetweenKernels.run(device)).containsExactly(20, 40, 60, 120, 80, 100, 120, 300);
  }

  @Test
  @Timeout(240)
  void isRightFromVirtualThreadsAndFromACallback() {
    GemmFromEverywhere.check(device);
  }

  @Test
  void replaysWithAChangingArgument() {
    assertThat(ReplayGemm.run(device))
        .containsExactly(5050, 10100, 15150, 30300, 20200, 25250, 30300, 75750);
  }

  /** Nothing can run while a user event blocks the queue, so a wait would never return. */
  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void queuesAllThreeStepsWithoutAHostWait() {
    try (var io = (OpenClInterop) Interop.init(device, InteropType.TARGETSYNC);
        Arena arena = Arena.ofConfined();
        Blas blas = Blas.on(device);
        Program program = Floats.compile(device);
        DeviceScope scope = io.stream().scope()) {
      var a = Matrix.of(scope.upload(new float[] {1, 2, 3, 4, 5, 6}), 2, 3);
      var b = Matrix.of(scope.upload(new float[] {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}), 3, 4);
      var c = Matrix.of(scope.upload(new float[8]), 2, 4);
      MemorySegment gate = OpenCl.clCreateUserEvent(io.deviceContext(), MemorySegment.NULL);
      assertThat(
              OpenCl.clEnqueueBarrierWithWaitList(
                  io.targetsync(), 1, arena.allocateFrom(ADDRESS, gate), MemorySegment.NULL))
          .isZero();

      GemmBetweenKernels.enqueue(io.stream(), program, blas, a, b, c);
      boolean ranEarly = io.stream().recordEvent().isDone();

      assertThat(OpenCl.clSetUserEventStatus(gate, OpenCl.CL_COMPLETE())).isZero();
      assertThat(ranEarly).isFalse();
      assertThat(io.stream().download(c.array())).containsExactly(20, 40, 60, 0, 80, 100, 120, 0);
      assertThat(OpenCl.clReleaseEvent(gate)).isZero();
    }
  }

  @Test
  void aCallThatIsBoundByHandRunsOnOurStream() {
    assertThat(HandBoundNorm.run(device)).isEqualTo(13);
  }
}
