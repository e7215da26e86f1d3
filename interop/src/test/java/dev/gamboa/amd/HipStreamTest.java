package dev.gamboa.amd;

import static dev.gamboa.amd.AmdDevices.open;
import static dev.gamboa.device.ForeignRuntime.HIP;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.interop.HipInterop;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is HIP's own: the thread's device, default streams and registration. Runs on HIP 5 too. */
@Timeout(60)
class HipStreamTest {
  private final TestDriver driver = TestDriver.named("hip");
  private final Device first = AmdDevices.of("gfx90a");
  private final Device second = AmdDevices.of("gfx942");

  @AfterEach
  void leavesNothingBehind() {
    TestDriver.assertAllClean();
  }

  private static int currentDevice() {
    MemorySegment cell = Arena.ofAuto().allocate(JAVA_INT);
    assertThat(Hip.hipGetDevice(cell)).isZero();
    return cell.get(JAVA_INT, 0);
  }

  @Test
  void theThreadsDeviceSurvivesACallThatFails() {
    try (DeviceStream stream = second.newStream();
        DeviceBuffer buffer = stream.allocate(4)) {
      driver.fail("hipMemsetAsync", 0, Hip.hipErrorInvalidValue());
      assertThatExceptionOfType(DeviceException.class)
          .isThrownBy(() -> stream.fill(buffer, (byte) 1))
          .withMessage("hipMemsetAsync failed: hipErrorInvalidValue (1)");
      assertThat(currentDevice()).isZero();
    }
  }

  @Test
  void aStreamTellsItsDevice() {
    try (Interop owner = open(second, HIP)) {
      MemorySegment stream = owner.getPtr(Property.TARGETSYNC);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Interop.adopt(first, HIP, stream))
          .withMessageContaining("not of " + first);
      try (Interop adopted = Interop.adopt(second, HIP, stream)) {
        assertThat(((HipInterop) adopted).device()).isOne();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1})
  void theNullStreamIsTheNamedDevices(long handle) {
    try (Interop io = Interop.adopt(second, HIP, MemorySegment.ofAddress(handle));
        DeviceBuffer value = Data.upload(io.stream(), 7)) {
      assertThat(io.getPtr(Property.TARGETSYNC).address()).isZero();
      assertThat(Data.ints(io.stream(), value)).containsExactly(7);
    }
  }

  @Test
  void onlyReadOnlyMemoryIsCopiedWhenItCannotBeRegistered() {
    try (Arena arena = Arena.ofConfined();
        DeviceStream stream = first.newStream()) {
      MemorySegment mine = arena.allocateFrom(JAVA_INT, 4, 2);
      driver.fail("hipHostRegister", 0, Hip.hipErrorInvalidValue());
      assertThatExceptionOfType(DeviceException.class).isThrownBy(() -> first.register(mine));
      driver.fail("hipHostRegister", 0, Hip.hipErrorInvalidValue());
      try (SharedBuffer copy = first.register(mine.asReadOnly())) {
        assertThat(copy.isZeroCopy()).isFalse();
        assertThat(Data.ints(stream, copy)).containsExactly(4, 2);
      }
    }
  }
}
