package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Recorder;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class RecordingTest extends KernelContract {
  @Test
  void replaysInOrderWithTheArgumentsAsRecorded() {
    try (DeviceBuffer counter = upload(stream, 0);
        SharedBuffer seen = device.allocateShared(8);
        DeviceStream other = device.newStream()) {
      Launch add = kernel("add").prepare(Grid.covering(1), counter, 1, 1);
      try (Recording recording =
          device.record(
              recorder -> {
                recorder.fill(seen, (byte) -1);
                recorder.launch(add);
                recorder.launch(add.setInt(1, 10));
                recorder.copy(counter, seen);
              })) {
        add.setInt(1, 1000);
        assertThat(ints(stream, counter)).containsExactly(0);
        stream.replay(recording);
        stream.replay(recording);
        other.waitFor(stream.recordEvent());
        other.replay(recording);
      }
      other.synchronize();
      assertThat(seen.segment().toArray(JAVA_INT)).containsExactly(33, -1);
    }
  }

  @Test
  void refusesToReplayOverAClosedBuffer() {
    DeviceBuffer buffer = stream.allocate(4);
    try (Recording recording =
        device.record(
            recorder -> {
              recorder.fill(buffer, (byte) 0);
              recorder.launch(kernel("add"), Grid.covering(1), buffer, 1, 1);
            })) {
      stream.replay(recording);
      buffer.close();
      assertThatIllegalStateException()
          .isThrownBy(() -> stream.replay(recording))
          .withMessageContaining("buffer");
    }
  }

  @Test
  void aRecorderEndsWithItsRecording() {
    var escaped = new AtomicReference<Recorder>();
    try (Recording empty = device.record(escaped::set);
        DeviceBuffer buffer = stream.allocate(4)) {
      stream.replay(empty);
      assertThatIllegalStateException().isThrownBy(() -> escaped.get().fill(buffer, (byte) 0));
    }
  }
}
