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
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  /** A graph of HIP 6.4 runs a fill of host memory only once. */
  @ParameterizedTest
  @ValueSource(strings = {"pooled", "shared", "managed", "registered"})
  void everyStepRunsAtEveryReplay(String kind) {
    try (Arena arena = Arena.ofConfined();
        DeviceBuffer filled = buffer(kind, arena);
        DeviceBuffer copied = buffer(kind, arena);
        Recording recording =
            device.record(
                recorder -> {
                  recorder.fill(filled, (byte) 0);
                  recorder.launch(kernel("add"), Grid.covering(1), filled, 7, 1);
                  recorder.copy(filled, copied);
                  recorder.launch(kernel("add"), Grid.covering(1), copied, 1, 1);
                })) {
      for (int round = 1; round <= 3; round++) {
        stream.copy(MemorySegment.ofArray(new int[] {100 * round}), filled);
        stream.copy(MemorySegment.ofArray(new int[] {-round}), copied);
        stream.replay(recording);
        assertThat(ints(stream, filled)).containsExactly(7);
        assertThat(ints(stream, copied)).containsExactly(8);
      }
    }
  }

  private DeviceBuffer buffer(String kind, Arena arena) {
    return switch (kind) {
      case "pooled" -> stream.allocate(4);
      case "shared" -> device.allocateShared(4);
      case "registered" -> device.register(arena.allocate(4096, 4096).asSlice(0, 4));
      default -> managedIfPossible(4);
    };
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
