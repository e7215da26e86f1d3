package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.Threads;
import dev.gamboa.device.DeviceEvent;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;

class TimedWaitsTest extends RigContract {
  private static final Duration LEAST_GRACE = Duration.ofMillis(2);

  /** More than an HSA queue has room for. */
  @Test
  void pollingABusyStreamQueuesOneFence() throws InterruptedException {
    try (var _ = rig.hold(first)) {
      assertThat(first.synchronize(Duration.ZERO)).isFalse();
      int objects = rig.driver().leaks().size();
      for (int i = 0; i < 3000; i++) {
        assertThat(first.synchronize(Duration.ofNanos(i % 100 == 0 ? 100_000 : 0))).isFalse();
      }
      assertThat(rig.driver().leaks()).hasSize(objects);
    }
    assertThat(first.synchronize(Duration.ofMinutes(1))).isTrue();
  }

  @Test
  void aStreamWithNothingToDoIsIdleAtOnce() throws InterruptedException {
    long calls = rig.driver().calls(null);
    assertThat(first.synchronize(Duration.ZERO)).isTrue();
    assertThat(rig.driver().calls(null)).isEqualTo(calls);
  }

  /** A busy machine may make the driver late, but cannot make the grace short. */
  @Test
  void aSharedStreamThatHasFinishedIsIdleOrGetsItsGrace() throws InterruptedException {
    var _ = Rig.handleOf(first);
    int idle = 0;
    for (int i = 0; i < 20; i++) {
      first.synchronize();
      long start = System.nanoTime();
      if (first.synchronize(Duration.ZERO)) {
        idle++;
      } else {
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(LEAST_GRACE);
      }
    }
    assertThat(idle).isGreaterThanOrEqualTo(rig == Rig.CUDA || rig == Rig.HIP ? 20 : 1);
  }

  @Test
  void aBusyStreamGetsAFewPausesOfGraceAndOnlyOnce() throws InterruptedException {
    try (var _ = rig.hold(first)) {
      long before = pauses();
      long start = System.nanoTime();
      assertThat(first.synchronize(Duration.ZERO)).isFalse();
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(LEAST_GRACE);
      long after = pauses();
      assertThat(after - before).isBetween(1L, 4L);
      assertThat(first.synchronize(Duration.ZERO)).isFalse();
      assertThat(pauses()).isEqualTo(after);
    }
  }

  @Test
  void anEventWithNoTimeIsOnlyPolled() throws InterruptedException {
    DeviceEvent event;
    try (var _ = rig.hold(first)) {
      event = first.recordEvent();
      int objects = rig.driver().leaks().size();
      long pauses = pauses();
      for (int i = 0; i < 100; i++) {
        assertThat(event.await(Duration.ZERO)).isFalse();
      }
      assertThat(pauses()).isEqualTo(pauses);
      assertThat(event.await(Duration.ofMillis(1))).isFalse();
      assertThat(rig.driver().leaks()).hasSize(objects);
    }
    Threads.until(() -> Failable.call(() -> event.await(Duration.ZERO)));
  }

  private static long pauses() {
    return ManagementFactory.getThreadMXBean()
        .getThreadInfo(Thread.currentThread().threadId())
        .getWaitedCount();
  }
}
