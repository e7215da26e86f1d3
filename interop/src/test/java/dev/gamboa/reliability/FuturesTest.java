package dev.gamboa.reliability;

import static dev.gamboa.reliability.Kernels.ONE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.Threads;
import dev.gamboa.device.DeviceScope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** {@code downloadAsync} behind a stream that is held, where any wait would never end. */
class FuturesTest extends RigContract {
  private CompletableFuture<int[]> request(int value) {
    try (DeviceScope scope = first.scope()) {
      var x = scope.upload(new int[] {value});
      first.launch(add, ONE, x, 1);
      return first.downloadAsync(x);
    }
  }

  @Test
  void aThousandRequestsQueueWithNoWait() {
    // An HSA queue has room for 1,024 packets, of which a request takes several.
    int count = rig == Rig.HSA ? 100 : 1000;
    List<CompletableFuture<int[]>> answers = new ArrayList<>();
    try (var _ = rig.hold(first)) {
      Threads.join(
          Threads.start(
              true,
              () -> {
                for (int i = 0; i < count; i++) {
                  answers.add(request(i));
                }
              }));
      assertThat(answers).hasSize(count).noneMatch(CompletableFuture::isDone);
    }
    for (int i = 0; i < answers.size(); i++) {
      assertThat(Threads.join(answers.get(i))).containsExactly(i + 1);
    }
  }

  @Test
  void largeDownloadsDoNotWaitEither() {
    List<CompletableFuture<int[]>> answers = new ArrayList<>();
    try (var x = first.allocate(JAVA_INT, 3 << 20);
        var _ = rig.hold(first)) {
      Threads.join(
          Threads.start(
              false,
              () -> {
                for (int i = 0; i < 4; i++) {
                  first.fillInt(x, i);
                  answers.add(first.downloadAsync(x));
                }
              }));
    }
    for (int i = 0; i < 4; i++) {
      assertThat(Threads.join(answers.get(i))).startsWith(i).endsWith(i);
    }
  }

  /** Memory that a cancelled download gave back early would be written under its next owner. */
  @Test
  void cancellingSpoilsNoOtherDownloadAndLeaksNothing() {
    List<CompletableFuture<int[]>> kept = new ArrayList<>();
    try (var _ = rig.hold(first)) {
      for (int i = 0; i < 50; i++) {
        assertThat(request(-1).cancel(true)).isTrue();
        kept.add(request(i));
      }
      assertThat(request(-1).cancel(true)).isTrue();
    }
    for (int i = 0; i < kept.size(); i++) {
      assertThat(Threads.join(kept.get(i))).containsExactly(i + 1);
    }
    // Nothing tells when a cancelled download has given its memory back.
    first.close();
    second.close();
    program.close();
    Threads.until(
        () -> {
          device.trim();
          return rig.driver().leaks().isEmpty();
        });
  }
}
