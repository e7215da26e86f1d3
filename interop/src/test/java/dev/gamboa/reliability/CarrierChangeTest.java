package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.ChildJvm;
import dev.gamboa.Threads;
import dev.gamboa.contract.Data;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Recording;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Virtual threads that make their first driver calls together, and so contend for the JDK's own
 * monitors. The backends also assert that no thread that can move enters a context.
 */
class CarrierChangeTest {
  static final class Crowd {
    private static final int THREADS = 32;
    private static final int ROUNDS = 100;

    static void main(String[] arguments) {
      Rig rig = Rig.valueOf(arguments[0]);
      // Not the device that a HIP thread starts with.
      Device device = rig.devices().getLast();
      Kernel add = Kernels.load(device).kernel("add");
      Phaser together = new Phaser(THREADS);
      List<CompletableFuture<Void>> threads = new ArrayList<>();
      for (int t = 0; t < THREADS; t++) {
        DeviceStream stream = device.newStream();
        DeviceBuffer sum = Data.upload(stream, 0);
        Launch step = add.prepare(Kernels.ONE, sum, 0);
        Recording twice =
            device.record(
                recorder -> {
                  recorder.launch(step);
                  recorder.launch(step);
                });
        stream.replay(twice);
        Runnable work =
            () -> {
              together.arriveAndAwaitAdvance();
              stream.fillInt(sum, 0);
              for (int i = 1; i <= ROUNDS; i++) {
                twice.update(step.setInt(1, i));
                stream.replay(twice);
                stream.launch(step);
              }
              stream.recordEvent().await();
              assertThat(Data.ints(stream, sum)).containsExactly(3 * ROUNDS * (ROUNDS + 1) / 2);
            };
        threads.add(Threads.start(true, work));
      }
      threads.forEach(Threads::join);
      System.out.println("violations: " + rig.driver().violations());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void everyCallIsMadeInItsContext(Rig rig) {
    List<String> options =
        List.of(
            "-ea",
            "-Djdk.virtualThreadScheduler.parallelism=4",
            "-Dgamboa.runtimes=" + rig.runtime.ompName());
    assertThat(ChildJvm.outputOf(ChildJvm.command(options, Crowd.class, rig.name())))
        .contains("violations: []");
  }
}
