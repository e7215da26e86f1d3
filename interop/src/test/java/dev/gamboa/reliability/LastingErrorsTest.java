package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gamboa.contract.Data;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.interop.CudaDriverInterop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** CUDA errors that cuda.h does not call fatal. These tests leak what a lost context held. */
class LastingErrorsTest {
  private static final Rig RIG = Rig.CUDA;

  @ParameterizedTest
  @ValueSource(ints = {214, 709})
  void anErrorThatStaysWithTheContextIsALoss(int status) {
    try (ForeignStream foreign = ForeignStream.create(RIG)) {
      CudaDriverInterop io = CudaDriverInterop.adopt(foreign.handle());
      DeviceStream stream = io.stream();
      RIG.driver().fail("cuEventRecord", 0, status);
      assertThatThrownBy(stream::recordEvent)
          .isInstanceOfSatisfying(
              DeviceLostException.class, e -> assertThat(e.status()).isEqualTo(status));
      assertThatThrownBy(() -> stream.allocate(4)).isInstanceOf(DeviceLostException.class);
      assertThatThrownBy(() -> io.check(status, "theirs")).isInstanceOf(DeviceLostException.class);
      var _ = catchThrowable(io::close);
    }
    assertThat(RIG.driver().violations()).isEmpty();
  }

  @Test
  void theSameStatusIsNoLossInAContextThatWorks() {
    try (DeviceStream stream = RIG.device().newStream();
        CudaDriverInterop io = CudaDriverInterop.of(stream);
        DeviceBuffer value = Data.upload(stream, 7)) {
      assertThatThrownBy(() -> io.check(709, "theirs")).isExactlyInstanceOf(DeviceException.class);
      assertThat(Data.ints(stream, value)).containsExactly(7);
    }
  }
}
