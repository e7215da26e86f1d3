package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("threads")
class ThreadsTest extends KernelContract {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void threadsShareAKernelAndAStream(boolean virtual) throws Exception {
    Kernel add = kernel("add");
    List<Callable<int[]>> tasks = new ArrayList<>();
    for (int i = 0; i < 48; i++) {
      int id = i;
      tasks.add(
          () -> {
            try (DeviceStream own = id % 2 == 0 ? device.newStream() : null) {
              DeviceStream used = own == null ? stream : own;
              try (DeviceBuffer value = upload(used, id)) {
                used.launch(add, Grid.covering(1), value, 1000 * id, 1);
                used.synchronize();
                return ints(used, value);
              }
            }
          });
    }
    try (ExecutorService threads =
        virtual ? Executors.newVirtualThreadPerTaskExecutor() : Executors.newFixedThreadPool(4)) {
      List<Future<int[]>> results = threads.invokeAll(tasks);
      for (int i = 0; i < results.size(); i++) {
        assertThat(results.get(i).get()).containsExactly(1001 * i);
      }
    }
  }

  @Test
  void aLaunchRacingACloseNeverWritesToTheBlocksNextOwner() throws Exception {
    Kernel add = kernel("add");
    try (ExecutorService racer = Executors.newSingleThreadExecutor();
        DeviceStream other = device.newStream()) {
      for (int round = 0; round < 100; round++) {
        DeviceStream used = round % 2 == 0 ? stream : other;
        DeviceBuffer doomed = stream.allocate(4);
        Launch launch = add.prepare(Grid.ofGroups(1).group(1), doomed, 1, 1);
        CountDownLatch started = new CountDownLatch(1);
        Future<?> launches =
            racer.submit(
                () -> {
                  started.countDown();
                  try {
                    for (int i = 0; i < 50; i++) {
                      used.launch(launch);
                    }
                  } catch (IllegalStateException e) {
                    assertThat(e).hasMessage("The buffer is closed");
                  }
                });
        started.await();
        doomed.close();
        try (DeviceBuffer successor = upload(stream, round)) {
          launches.get();
          stream.synchronize();
          other.synchronize();
          assertThat(ints(stream, successor)).containsExactly(round);
        }
      }
    }
  }
}
