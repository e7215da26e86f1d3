package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.Threads;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.internal.order.Timeline;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing grows with the number of operations. */
class SoakTest extends RigContract {
  private static final int OPERATIONS = Effort.of(20_000, 1_000_000);

  /** The spare events of two streams and a ring of staging memory, with room to spare. */
  private static final int KEPT_OBJECTS = 400;

  @ParameterizedTest(name = "waits: {0}")
  @ValueSource(booleans = {true, false})
  void mixedOperationsLeaveTheFootprintFlat(boolean waits) {
    try (Workload workload = new Workload(first, second, add, waits)) {
      workload.run(OPERATIONS / 4);
      Footprint warm = Footprint.of(rig);
      workload.run(OPERATIONS - OPERATIONS / 4);
      Footprint end = Footprint.of(rig);
      System.out.printf("Soaked %d operations on %s: %s to %s%n", OPERATIONS, rig, warm, end);
      assertThat(end.heapBytes() - warm.heapBytes())
          .as("growth of the heap")
          .isLessThan(Effort.of(256 << 10, 1 << 20));
      // The JIT's own arenas come from malloc too, and rise and fall by megabytes.
      assertThat(end.nativeBytes() - warm.nativeBytes())
          .as("growth of native memory")
          .isLessThan(16 << 20);
      assertThat(end.deviceBytes() - warm.deviceBytes())
          .as("growth of the pool")
          .isLessThanOrEqualTo(2 << 20);
      assertThat(end.driverObjects() - warm.driverObjects())
          .as("growth of the driver's objects")
          .isLessThan(KEPT_OBJECTS);
      // The watcher, the freeing thread, and a few carriers and their helpers may have started.
      assertThat(end.threads() - warm.threads()).as("new threads").isLessThan(8);
    }
  }

  /** These are too rare in the mix for a leak of each to show. */
  @Test
  void whatHasBeenClosedLeavesNothingOnTheHeapOrWithTheDriver() {
    int rounds = 200;
    List<WeakReference<Object>> closed = new ArrayList<>();
    try (DeviceBuffer lasting = first.allocate(4)) {
      openAndClose(lasting);
      int objects = rig.driver().leaks().size();
      for (int i = 0; i < rounds; i++) {
        openAndClose(lasting).forEach(object -> closed.add(new WeakReference<>(object)));
      }
      // Frees finish in the background, and a few of the latest objects are remembered.
      Threads.until(() -> rig.driver().leaks().size() - objects < rounds / 4);
      Threads.until(
          () -> {
            System.gc();
            return closed.stream().filter(object -> !object.refersTo(null)).count() < rounds / 4;
          });
    }
  }

  private List<Object> openAndClose(DeviceBuffer lasting) {
    try (DeviceStream stream = device.newStream();
        DeviceBuffer pooled = stream.allocate(4);
        SharedBuffer shared = device.allocateShared(4);
        Recording recording =
            device.record(
                recorder -> {
                  recorder.copy(lasting, pooled);
                  recorder.launch(add, Kernels.ONE, shared, 1);
                })) {
      first.fill(lasting, (byte) 1);
      stream.replay(recording);
      Future<?> download = stream.downloadAsync(pooled.as(int[].class));
      Future<?> event = first.recordEvent().toFuture();
      stream.synchronize();
      first.synchronize();
      Object array = Threads.join(download);
      Threads.join(event);
      return List.of(
          ((Timeline.Holder) stream).timeline(), pooled, shared, recording, array, event);
    }
  }

  @Test
  void passingBlocksBetweenStreamsKeepsFewEvents() {
    List.of(first, second).forEach(Rig::handleOf);
    for (int i = 0; i < 5 * KEPT_OBJECTS; i++) {
      try (DeviceBuffer buffer = first.allocate(4)) {
        second.fill(buffer, (byte) 1);
      }
      if (i % 50 == 0) {
        Rig.catchUp(first, second);
      }
    }
    assertThat(events()).isLessThan(KEPT_OBJECTS);
  }

  @Test
  void theEventsOfABurstGoBackWithoutAWait() {
    try (var _ = rig.hold(first)) {
      for (int i = 0; i < 2 * KEPT_OBJECTS; i++) {
        first.recordEvent().close();
      }
      assertThat(events()).isGreaterThanOrEqualTo(2 * KEPT_OBJECTS);
    }
    Rig.catchUp(first);
    first.recordEvent().close();
    first.recordEvent().close();
    assertThat(events()).isLessThan(KEPT_OBJECTS);
  }

  private long events() {
    return rig.driver().leaks().stream()
        .filter(line -> line.startsWith("event") || line.startsWith("signal"))
        .count();
  }
}
