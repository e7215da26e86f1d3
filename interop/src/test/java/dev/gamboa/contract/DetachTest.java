package dev.gamboa.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.Threads;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropException;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import org.junit.jupiter.api.Test;

class DetachTest extends DeviceContract {
  @Test
  void aStepRunsBetweenTheOwnersOwn() {
    for (ForeignRuntime runtime : device.runtimes()) {
      try (Interop owner = Interop.init(device, InteropType.TARGETSYNC, runtime);
          Program program = device.compile(Data.KERNELS);
          DeviceBuffer theirs = owner.stream().allocate(4)) {
        owner.stream().fillInt(theirs, 40);
        Interop joined = Interop.adopt(device, runtime, owner.getPtr(Property.TARGETSYNC));
        DeviceStream adopted = joined.stream();
        DeviceBuffer view = adopted.view(theirs.handle(), 4);
        adopted.launch(program.kernel("add"), Grid.covering(1), view, 2, 1);
        DeviceEvent done = adopted.recordEvent();
        joined.detach();
        joined.detach();
        joined.close();

        assertThatExceptionOfType(InteropException.class).isThrownBy(joined::stream);
        assertThatIllegalStateException().isThrownBy(adopted::synchronize);
        assertThatIllegalStateException().isThrownBy(() -> stream.fillInt(view, 0));
        assertThat(Data.ints(owner.stream(), theirs)).containsExactly(42);
        Threads.join(done.toFuture());
      }
    }
  }

  @Test
  void detachingFromOurOwnStreamLeavesItOpen() {
    Interop.of(stream).detach();
    try (DeviceBuffer value = Data.upload(stream, 1)) {
      assertThat(Data.ints(stream, value)).containsExactly(1);
    }
  }

  @Test
  void aStreamThatWasMadeForTheObjectFinishesItsWork() {
    if (device.isHost()) {
      return;
    }
    Interop io = Interop.init(device, InteropType.TARGETSYNC);
    try (DeviceBuffer value = Data.upload(io.stream(), 3)) {
      io.detach();
      assertThat(Data.ints(stream, value)).containsExactly(3);
    }
  }
}
