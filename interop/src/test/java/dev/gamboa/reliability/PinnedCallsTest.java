package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.ChildJvm;
import dev.gamboa.Threads;
import dev.gamboa.device.Device;
import dev.gamboa.device.Program;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Virtual threads that are pinned in native calls never take the last carrier. */
class PinnedCallsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void othersStillRunWhenThereAreMoreCallsThanCarriers(int carriers) {
    List<String> options = List.of("-Djdk.virtualThreadScheduler.parallelism=" + carriers);
    assertThat(ChildJvm.outputOf(ChildJvm.command(options, Child.class))).contains("all ended");
  }

  static final class Child {
    static void main() throws InterruptedException {
      Device device = Rig.CUDA.device();
      CountDownLatch inside = new CountDownLatch(3);
      CountDownLatch othersHaveRun = new CountDownLatch(1);
      try (Interop io = Interop.init(device, InteropType.TARGETSYNC);
          Program program = Kernels.load(device)) {
        Interop.Body<InterruptedException> body =
            () -> {
              inside.countDown();
              othersHaveRun.await();
              var _ = program.kernelNames();
            };
        var calls =
            Stream.generate(() -> Threads.start(true, () -> Failable.run(() -> io.run(body))))
                .limit(3)
                .toList();
        inside.await();
        Threads.join(Threads.start(true, () -> assertThat(program.kernelNames()).isNotEmpty()));
        othersHaveRun.countDown();
        calls.forEach(Threads::join);
      }
      System.out.println("all ended");
    }
  }
}
