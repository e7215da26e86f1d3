package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.contract.Data;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.StreamOption;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Single habits of one vendor's driver. */
class VendorHabitsTest extends PosedTest {
  @ParameterizedTest
  @CsvSource({
    "CUDA, cuCtxEnablePeerAccess, '', 2",
    "CUDA, cuCtxEnablePeerAccess, 1, 0",
    "HIP, hipDeviceEnablePeerAccess, '', 2",
    "HIP, hipDeviceEnablePeerAccess, 1, 0"
  })
  void copiesBetweenCardsTurnOnPeerAccessOnce(Rig rig, String call, String noPeers, int calls) {
    List<Device> cards = rig.among(rig.freshRegistry().devices());
    long before = rig.driver().calls(call);
    try (var _ = Pose.setting("GAMBOA_TEST_NO_PEERS", noPeers);
        DeviceStream near = cards.getFirst().newStream();
        DeviceStream far = cards.getLast().newStream();
        DeviceBuffer here = Data.upload(near, 5);
        DeviceBuffer there = far.allocate(4)) {
      near.copy(here, there);
      near.synchronize();
      far.copy(there, here);
      assertThat(Data.ints(far, there)).containsExactly(5);
    }
    assertThat(rig.driver().calls(call) - before).isEqualTo(calls);
    cards.forEach(Device::trim);
  }

  @ParameterizedTest
  @ValueSource(strings = {"usual", "hip-7"})
  void anErrorIsNotLeftForTheNextLibrary(String version) {
    Device device = deviceOf(Rig.HIP, version);
    try (DeviceStream stream = device.newStream()) {
      Rig.HIP.driver().fail("hipMalloc", 0, Rig.HIP.outOfMemory);
      try (DeviceBuffer buffer = stream.allocate(4)) {
        assertThat(Rig.HIP.driver().disarm()).as("the failure is still to come").isFalse();
        assertThat(Hip.hipPeekAtLastError()).isZero();
        Rig.HIP.driver().fail("hipMemsetAsync", 0, Hip.hipErrorInvalidValue());
        assertThatThrownBy(() -> stream.fill(buffer, (byte) 0))
            .isExactlyInstanceOf(DeviceException.class);
        assertThat(Hip.hipPeekAtLastError()).isZero();
      }
    }
  }

  @Test
  void anotherLibrarysErrorIsLeftForItOnHip7() {
    Device device = deviceOf(Rig.HIP, "hip-7");
    assertThat(Hip.hipMalloc(Arena.ofAuto().allocate(ADDRESS), 1L << 50))
        .isEqualTo(Rig.HIP.outOfMemory);
    Kernels.assertWorks(device);
    assertThat(Hip.hipGetLastError()).isEqualTo(Rig.HIP.outOfMemory);
  }

  /** The shim logs a fill without an event, and counts time as Apple silicon does. */
  @Test
  void appleSiliconFillsAndTellsTheTime() throws InterruptedException {
    Duration pause = Duration.ofMillis(50);
    try (DeviceStream stream = deviceOf(Rig.OPENCL, "apple").newStream(StreamOption.TIMING);
        DeviceBuffer buffer = stream.allocate(4);
        DeviceEvent start = stream.recordEvent()) {
      start.await();
      Thread.sleep(pause);
      stream.fill(buffer, (byte) 1);
      try (DeviceEvent end = stream.recordEvent()) {
        assertThat(end.elapsedSince(start)).isGreaterThan(pause.dividedBy(2));
      }
      assertThat(Data.ints(stream, buffer)).containsExactly(0x01010101);
    }
  }

  @Test
  void aPassingLackOfResourcesOnOpenClIsNoLoss() {
    try (DeviceStream stream = Rig.OPENCL.device().newStream();
        DeviceBuffer buffer = stream.allocate(4)) {
      Rig.OPENCL.driver().fail("clEnqueueFillBuffer", 0, OpenCl.CL_OUT_OF_RESOURCES());
      assertThatThrownBy(() -> stream.fill(buffer, (byte) 1))
          .isExactlyInstanceOf(DeviceException.class);
      Kernels.assertWorks(stream.device());
    }
  }
}
