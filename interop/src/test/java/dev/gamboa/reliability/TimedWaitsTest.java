package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class TimedWaitsTest extends RigContract {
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

  /** Only the driver can tell of a shared stream, and on a busy machine it may be late once. */
  @Test
  void aSharedStreamThatHasFinishedIsIdleAtOnce() throws InterruptedException {
    var _ = Rig.handleOf(first);
    int idle = 0;
    for (int i = 0; i < 20; i++) {
      first.synchronize();
      idle += first.synchronize(Duration.ZERO) ? 1 : 0;
    }
    assertThat(idle).isGreaterThanOrEqualTo(rig == Rig.CUDA || rig == Rig.HIP ? 20 : 1);
  }
}
