package dev.gamboa.blas;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ThreadsTest {
  /** There are more streams than handles, and on OpenCL the first calls race to compile. */
  @ParameterizedTest
  @MethodSource("dev.gamboa.blas.TestDevices#all")
  @Timeout(value = 240, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void oneBlasServesVirtualAndPlatformThreadsOnManyStreams(Device device) {
    List<DeviceStream> streams = Stream.generate(device::newStream).limit(12).toList();
    try (Blas blas = Blas.on(device)) {
      IntStream.range(0, 200)
          .mapToObj(
              i -> {
                Executor thread = (i % 10 == 0 ? Thread.ofPlatform() : Thread.ofVirtual())::start;
                return CompletableFuture.runAsync(() -> use(blas, streams.get(i % 12), i), thread);
              })
          .toList()
          .forEach(CompletableFuture::join);
    }
    streams.forEach(DeviceStream::close);
    new TestDriver(device).assertClean();
  }

  private static void use(Blas blas, DeviceStream stream, int number) {
    try (DeviceScope scope = stream.scope()) {
      var x = scope.upload(new float[] {1, 2});
      var sum = scope.allocate(JAVA_FLOAT, 1);
      blas.scal(stream, number, x);
      blas.dot(stream, x, x, sum);
      assertThat(stream.download(sum)).containsExactly(5f * number * number);
    }
  }
}
