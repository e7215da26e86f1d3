package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Behind one slow kernel, an operation costs as little at the end as at the start. */
class GrowthTest extends RigContract {
  /** Whatever looks through pending work asks this class about each piece. */
  private static final String POSITIONS = "dev.gamboa.internal.order.Positions";

  private record Cost(long driverCalls, long questions) {}

  @Test
  void theCostOfAnOperationDoesNotGrowWithThePendingWork(@TempDir Path folder) throws IOException {
    // An HSA queue has room for few.
    int rounds = rig == Rig.HSA ? 25 : 100;
    List<SharedBuffer> shared =
        Stream.generate(() -> device.allocateShared(4)).limit(2L * rounds).toList();
    try (DeviceStream follower = device.newStream();
        DeviceBuffer ring = first.allocate(2 * 512L * rounds);
        var _ = rig.hold(first)) {
      IntConsumer round = i -> useEverything(ring.slice(512L * i, 4), shared.get(i), follower);
      Cost early = costOf(() -> IntStream.range(0, rounds).forEach(round), folder);
      Cost late = costOf(() -> IntStream.range(rounds, 2 * rounds).forEach(round), folder);
      // A look at all that is pending would make the second half cost three times the first.
      assertThat(late.driverCalls).isBetween((long) rounds, early.driverCalls * 11 / 10);
      assertThat(late.questions).isBetween((long) rounds, early.questions * 5 / 4);
    } finally {
      shared.forEach(SharedBuffer::close);
    }
  }

  private void useEverything(DeviceBuffer slice, SharedBuffer shared, DeviceStream follower) {
    try (DeviceBuffer buffer = first.allocate(1024)) {
      first.launch(add, Kernels.ONE, buffer.slice(512, 512), 1);
    }
    try (Recording recording = device.record(r -> r.launch(add, Kernels.ONE, slice, 1))) {
      first.replay(recording);
    }
    first.launch(add, Kernels.ONE, shared, 1);
    first.copy(MemorySegment.ofArray(new int[1]), slice);
    follower.fill(slice, (byte) 0);
    assertThat(first.recordEvent().isDone()).isFalse();
    second.synchronize();
  }

  /** Flight Recorder's count of a method's calls is exact. */
  private Cost costOf(Runnable work, Path folder) throws IOException {
    Path file = folder.resolve("calls.jfr");
    long calls = driverCalls();
    try (var profile = new jdk.jfr.Recording()) {
      profile.enable("jdk.MethodTiming").with("filter", POSITIONS).with("period", "endChunk");
      profile.start();
      work.run();
      profile.stop();
      profile.dump(file);
    }
    return new Cost(
        driverCalls() - calls,
        RecordingFile.readAllEvents(file).stream()
            .filter(e -> e.hasField("invocations"))
            .mapToLong(e -> e.getLong("invocations"))
            .sum());
  }

  /** On HSA all signals are read ten times a second, in case a copy has failed. */
  private long driverCalls() {
    long reads = rig == Rig.HSA ? rig.driver().calls("hsa_signal_load_scacquire") : 0;
    return rig.driver().calls(null) - reads;
  }
}
