package dev.gamboa.reliability;

import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static dev.gamboa.reliability.Kernels.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.Threads;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The order between streams makes nothing wait that need not, and costs one stream nothing. */
class OverlapTest extends RigContract {
  private void finishes(Runnable onSecond) {
    Threads.join(
        Threads.start(
            false,
            () -> {
              onSecond.run();
              second.synchronize();
            }));
  }

  @Test
  void theDeviceWaitsAndNotTheHost() throws InterruptedException {
    try (Arena arena = Arena.ofConfined();
        DeviceBuffer x = first.allocate(1 << 20)) {
      try (var _ = rig.hold(first)) {
        first.fillInt(x, 1);
        second.launch(add, ONE, x, 1);
        second.copy(arena.allocate(512 << 10), x.slice(512 << 10, 512 << 10));
        assertThat(second.synchronize(Duration.ofMillis(20))).isFalse();
      }
      assertThat(ints(second, x)).startsWith(2, 1).endsWith(0);
    }
  }

  @Test
  void readersDoNotWaitForReaders() {
    Source text =
        Source.portable("kernel void get(global const int *x, global int *y) { *y = *x; }");
    try (Program get = device.compile(text);
        DeviceBuffer weights = upload(first, 7);
        DeviceBuffer mine = first.allocate(4);
        DeviceBuffer yours = second.allocate(4);
        var _ = rig.hold(first)) {
      first.launch(get.kernel("get"), ONE, weights, mine);
      first.copy(weights, mine);
      first.call(_ -> {}, weights.asReadOnly());
      finishes(() -> second.launch(get.kernel("get"), ONE, weights, yours));
      finishes(() -> assertThat(ints(second, weights)).containsExactly(7));
      assertThat(ints(second, yours)).containsExactly(7);
    }
  }

  @Test
  void disjointSlicesDoNotWait() {
    try (DeviceBuffer x = first.allocate(100 * 512);
        var _ = rig.hold(first)) {
      for (int i = 0; i < 100; i += 2) {
        first.launch(add, ONE, x.slice(512L * i, 512), 1);
      }
      for (int i = 1; i < 100; i += 2) {
        second.launch(add, ONE, x.slice(512L * i, 512), 1);
      }
      finishes(() -> {});
    }
  }

  @Test
  void anUnorderedViewNeitherWaitsNorIsWaitedFor() {
    try (DeviceBuffer x = first.allocate(4);
        DeviceBuffer y = first.allocate(4);
        var _ = rig.hold(first)) {
      first.launch(add, ONE, x, 1);
      first.launch(add, ONE, y.unordered().slice(0, 4), 1);
      finishes(() -> second.launch(add, ONE, x.unordered(), 1));
      finishes(() -> second.launch(add, ONE, y, 1));
    }
  }

  /** The first stream is private until it is held, and shared in the second round. */
  @Test
  void aStreamWaitsForTheOperationAndNotForThoseBehindIt() {
    try (DeviceBuffer front = first.allocate(4);
        DeviceBuffer back = first.allocate(4)) {
      for (int round = 1; round <= 2; round++) {
        int value = round;
        first.copy(MemorySegment.ofArray(new int[] {value}), front);
        try (var _ = rig.holdWithNoWait(first)) {
          first.copy(MemorySegment.ofArray(new int[] {-1}), back);
          finishes(() -> assertThat(ints(second, front)).containsExactly(value));
        }
      }
    }
  }

  @Test
  void weightsAreWaitedForOnce() {
    try (DeviceBuffer weights = upload(first, 7);
        DeviceBuffer copy = second.allocate(4)) {
      second.copy(weights, copy);
      long again = callsOf(() -> second.copy(weights, copy));
      second.copy(weights.unordered(), copy);
      assertThat(again).isEqualTo(callsOf(() -> second.copy(weights.unordered(), copy)));
    }
  }

  @Test
  void oneStreamMakesNoCallForOrdering() {
    second.close();
    var _ = Rig.handleOf(first);
    try (DeviceBuffer x = first.allocate(4);
        DeviceBuffer y = first.allocate(4)) {
      Launch step = add.prepare(ONE, x, 1);
      long[] calls = new long[2];
      for (int i = 0; i < 4; i++) {
        DeviceBuffer a = i % 2 == 0 ? x : x.unordered();
        DeviceBuffer b = i % 2 == 0 ? y : y.unordered();
        first.synchronize();
        calls[i % 2] =
            callsOf(
                () -> {
                  first.launch(step.setBuffer(0, a));
                  first.launch(step.setBuffer(0, b));
                  first.launch(step.setBuffer(0, a));
                });
      }
      assertThat(calls[0]).isEqualTo(calls[1]);
    }
  }

  private long callsOf(Runnable work) {
    assumeTrue(rig != Rig.HSA, "Its counts vary with the polling of signals");
    long before = calls();
    work.run();
    return calls() - before;
  }

  /** OpenCL asks after a command only if it was still running, so there only ordering counts. */
  private long calls() {
    return rig == Rig.OPENCL
        ? rig.driver().calls(rig.eventRecord) + rig.driver().calls("clEnqueueBarrierWithWaitList")
        : rig.driver().calls(null);
  }

  @Test
  void aClosedStreamsWorkIsStillSeen() {
    DeviceBuffer x;
    try (DeviceStream loader = device.newStream()) {
      x = upload(loader, 5);
    }
    try (x) {
      first.launch(add, ONE, x, 1);
      assertThat(ints(second, x)).containsExactly(6);
    }
  }
}
