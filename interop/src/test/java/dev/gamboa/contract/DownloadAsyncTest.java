package dev.gamboa.contract;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DownloadAsyncTest extends DeviceContract {
  @Test
  void givesTheValuesAsOfItsPlaceInTheStream() {
    for (int size : new int[] {0, 1, 4097, (5 << 20) + 3}) {
      byte[] bytes = Data.randomBytes(size);
      CompletableFuture<byte[]> later;
      try (var x = stream.upload(bytes)) {
        later = stream.downloadAsync(x);
        stream.fill(x, (byte) 0);
      }
      Data.assertSame(later.join(), bytes);
    }
  }

  @Test
  void outlivesItsScopeAndItsStream() {
    CompletableFuture<double[]> later;
    try (DeviceStream own = device.newStream();
        DeviceScope scope = own.scope()) {
      later = own.downloadAsync(scope.upload(new double[] {1, 2, 3}).subarray(1, 2).asReadOnly());
    }
    assertThat(later.join()).containsExactly(2, 3);
  }

  @Test
  void comesAfterAnotherStreamsWriteAndBeforeItsNext() {
    try (DeviceStream writer = device.newStream();
        var x = writer.upload(new int[] {1})) {
      CompletableFuture<int[]> later = stream.downloadAsync(x);
      writer.fillInt(x, 2);
      writer.synchronize();
      assertThat(later.join()).containsExactly(1);
    }
  }

  @Test
  void readsSharedMemory() {
    try (SharedBuffer shared = device.allocateShared(8)) {
      shared.segment().setAtIndex(JAVA_INT, 1, 5);
      assertThat(stream.downloadAsync(shared.as(int[].class)).join()).containsExactly(0, 5);
      // The program has seen the work complete, so the memory is the host's again.
      shared.segment().setAtIndex(JAVA_INT, 0, 4);
      assertThat(stream.downloadAsync(shared.as(int[].class)).join()).containsExactly(4, 5);
    }
  }

  @Test
  @Tag("threads")
  void aDependentActionMayBlockAndUseTheStream() {
    try (var x = stream.upload(new int[] {1})) {
      var sum = stream.downloadAsync(x).thenApplyAsync(a -> a[0] + stream.download(x)[0]);
      var nested = stream.downloadAsync(x).thenApply(a -> a[0] + stream.downloadAsync(x).join()[0]);
      assertThat(sum.join() + nested.join()).isEqualTo(4);
    }
  }

  @Test
  void aMistakeIsThrownAtOnce() {
    var x = stream.upload(new int[1]);
    x.close();
    assertThatIllegalStateException().isThrownBy(() -> stream.downloadAsync(x).cancel(false));
  }
}
