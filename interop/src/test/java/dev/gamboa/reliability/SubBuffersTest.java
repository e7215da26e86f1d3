package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.internal.order.Timeline;
import java.lang.foreign.Arena;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** PoCL 7 may crash if a buffer gets a command while another thread releases a part of it. */
class SubBuffersTest {
  private final TestDriver shim = Rig.OPENCL.driver();
  private final Device device = Rig.OPENCL.device();
  private final int unit = device.info().sliceAlignment();

  @AfterEach
  void leavesNothingBehind() {
    Rig.assertAllClean();
  }

  @Test
  void aBorrowLeavesNoPartToASweepThatAnotherThreadCouldMake() {
    try (DeviceStream stream = device.newStream();
        DeviceBuffer theirs = stream.allocate(2L * unit)) {
      DeviceBuffer borrowed = stream.borrow(theirs.handle(), 2L * unit);
      var _ = borrowed.slice(unit, unit).handle();
      long before = shim.calls("clReleaseMemObject");
      var atSweep = new CompletableFuture<Long>();
      Timeline timeline = ((Timeline.Holder) stream).timeline();
      timeline.context.disposals.add(() -> atSweep.complete(shim.calls("clReleaseMemObject")));
      borrowed.close();
      assertThat(atSweep).isCompletedWithValue(before + 1);
    }
  }

  @Test
  void sharedMemoryThatHadAPartIsNotPooled() {
    try (Arena arena = Arena.ofConfined()) {
      var _ = device.allocateShared(2L * unit, arena).slice(unit, unit).handle();
    }
    long before = shim.calls("clCreateBuffer");
    try (Arena arena = Arena.ofConfined()) {
      var _ = device.allocateShared(2L * unit, arena);
    }
    assertThat(shim.calls("clCreateBuffer")).isEqualTo(before + 1);
  }
}
