package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Behind one slow kernel, an operation makes as few driver calls at the end as at the start. */
class GrowthTest extends RigContract {
  @ParameterizedTest
  @ValueSource(strings = {"slices", "recordings", "shared"})
  void theCallsOfAnOperationDoNotGrowWithThePendingWork(String kind) {
    int count = 100;
    long[] calls = new long[2];
    List<SharedBuffer> shared =
        Stream.generate(() -> device.allocateShared(4)).limit(2L * count).toList();
    try (DeviceBuffer value = first.allocate(4);
        var _ = rig.hold(first)) {
      for (int i = 0; i < 2 * count; i++) {
        long before = rig.driver().calls(null);
        switch (kind) {
          case "slices" -> {
            try (DeviceBuffer buffer = first.allocate(1024)) {
              first.launch(add, Kernels.ONE, buffer.slice(512, 512), 1);
            }
          }
          case "recordings" -> {
            try (Recording recording = device.record(r -> r.launch(add, Kernels.ONE, value, 1))) {
              first.replay(recording);
            }
          }
          default -> {
            first.launch(add, Kernels.ONE, shared.get(i), 1);
            second.synchronize();
          }
        }
        calls[i / count] += rig.driver().calls(null) - before;
      }
    } finally {
      shared.forEach(SharedBuffer::close);
    }
    assertThat(calls[1]).isLessThanOrEqualTo(calls[0] * 5 / 4);
  }
}
