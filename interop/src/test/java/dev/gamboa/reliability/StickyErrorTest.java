package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gamboa.Threads;
import dev.gamboa.contract.Data;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An error that a context does not recover from. These tests leak what a lost context held. */
class StickyErrorTest {
  @AfterAll
  static void report() {
    Sweep.report();
  }

  @AfterEach
  void recover() {
    for (Rig rig : Rig.values()) {
      rig.driver().recover();
      assertThat(rig.driver().violations()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.gamboa.reliability.Sweep#rigsAndScenarios")
  void aLossAtAnyCallIsRememberedAndEverythingCloses(Rig rig, Scenario scenario) {
    Kernels.binaryFor(rig.device());
    Sweep.run(
        Sweep.SAMPLING,
        skip -> {
          Device device = rig.freshDevice();
          try (ForeignStream foreign = ForeignStream.create(rig)) {
            Attempt attempt = new Attempt(rig, device, foreign, false);
            boolean came = Sweep.failing(rig, skip, rig.stickyError, () -> attempt.run(scenario));
            rig.driver().recover();
            assertThat(attempt.failures).allMatch(DeviceLostException.class::isInstance);
            assertThat(rig.driver().violations()).isEmpty();
            assertThat(device.memoryStats().liveBytes()).isZero();
            return came;
          }
        });
  }

  @ParameterizedTest
  @EnumSource(names = "HSA", mode = EnumSource.Mode.EXCLUDE)
  void aLossFailsEveryWaiterAndFutureAndSparesOtherDevices(Rig rig) {
    Device device = rig.freshDevice();
    DeviceStream stream = device.newStream();
    DeviceStream failing = device.newStream();
    DeviceBuffer buffer = stream.allocate(4);
    List<CompletableFuture<Void>> waiters = new ArrayList<>();
    try (var _ = rig.hold(stream)) {
      stream.fill(buffer, (byte) 1);
      waiters.add(stream.downloadAsync(buffer.as(int[].class)).thenRun(() -> {}));
      DeviceEvent event = stream.recordEvent();
      waiters.add(Threads.start(false, event::await));
      waiters.add(Threads.start(false, stream::synchronize));
      // On HIP an event is polled, so only the stream's waiter is inside the driver.
      rig.awaitBlockedThreads(rig == Rig.HIP ? 1 : 2);
      lose(rig, failing);
      waiters.add(Threads.start(true, event::await));
      waiters.add(event.toFuture());
      assertThatThrownBy(() -> event.await(Duration.ofDays(1)))
          .isInstanceOf(DeviceLostException.class);
    }
    for (CompletableFuture<Void> waiter : waiters) {
      assertThatThrownBy(() -> Threads.join(waiter)).isInstanceOf(DeviceLostException.class);
    }
    assertThatThrownBy(() -> stream.allocate(4)).isInstanceOf(DeviceLostException.class);
    Kernels.assertWorks(rig.neighbour());
    buffer.close();
    assertThatThrownBy(stream::close).isInstanceOf(DeviceLostException.class);
    stream.close();
    var _ = catchThrowable(failing::close);
    device.trim();
    assertThat(device.memoryStats().liveBytes()).isZero();
  }

  @ParameterizedTest
  @EnumSource(names = "HSA", mode = EnumSource.Mode.EXCLUDE)
  void aLossFailsAFutureThatWasAlreadyWaiting(Rig rig) {
    Device device = rig.freshDevice();
    DeviceStream stream = device.newStream();
    try (var _ = rig.hold(stream)) {
      CompletableFuture<Void> future = stream.recordEvent().toFuture();
      // The thread that watches the future is the only one to call the driver.
      rig.driver().fail(rig.eventQuery, 0, rig.stickyError);
      assertThatThrownBy(() -> Threads.join(future)).isInstanceOf(DeviceLostException.class);
    }
    assertThatThrownBy(stream::close).isInstanceOf(DeviceLostException.class);
  }

  @ParameterizedTest
  @CsvSource({"CUDA, true", "CUDA, false", "HIP, true", "HIP, false"})
  void aBlockThatALostDeviceWasReadingDoesNotSpreadTheLoss(Rig rig, boolean lossIsKnown) {
    List<Device> devices = rig.among(rig.freshRegistry().devices());
    DeviceStream doomed = devices.getLast().newStream();
    try (DeviceStream healthy = devices.getFirst().newStream()) {
      try (DeviceBuffer read = Data.upload(healthy, new int[1 << 19])) {
        doomed.copy(read, doomed.allocate(read.byteSize()));
      }
      if (lossIsKnown) {
        lose(rig, doomed);
      } else {
        rig.driver().fail(rig.eventRecord, 0, rig.stickyError);
      }
      healthy.allocate(4 << 19).close();
      assertThatThrownBy(doomed::recordEvent).isInstanceOf(DeviceLostException.class);
      Kernels.assertWorks(healthy.device());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void aCopyFromALostDeviceFailsAndSparesItsOwn(Rig rig) {
    List<Device> devices = rig.among(rig.freshRegistry().devices());
    DeviceStream doomed = devices.getLast().newStream();
    DeviceBuffer source = doomed.allocate(4);
    lose(rig, doomed);
    try (DeviceStream healthy = devices.getFirst().newStream();
        DeviceBuffer target = healthy.allocate(4)) {
      assertThatThrownBy(() -> healthy.copy(source, target))
          .isInstanceOf(DeviceLostException.class);
      Kernels.assertWorks(healthy.device());
    }
  }

  /** On OpenCL one queue's failure does not stop the others, which still write to host memory. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void memoryGoesBackOnlyWhenALostDeviceHasStopped(boolean virtual) {
    Rig rig = Rig.OPENCL;
    Device device = rig.freshDevice();
    DeviceStream stream = device.newStream();
    SharedBuffer registered = device.register(Arena.global().allocate(4));
    CompletableFuture<Void> closing;
    try (var _ = rig.hold(stream)) {
      stream.fill(registered, (byte) 1);
      lose(rig, device.newStream());
      closing = Threads.start(virtual, registered::close);
      Threads.until(() -> closing.isDone() || rig.driver().blockedThreads() > 0);
      assertThat(closing).isNotDone();
    }
    Threads.join(closing);
  }

  @ParameterizedTest
  @EnumSource(names = "OPENCL", mode = EnumSource.Mode.EXCLUDE)
  void aKernelThatTrapsFailsEveryWaiterAndSparesOtherDevices(Rig rig) {
    Device device = rig.freshDevice();
    DeviceStream stream = device.newStream();
    String text = "extern \"C\" __global__ void stop() { %s(); }";
    Source source =
        rig == Rig.CUDA
            ? Source.cuda(text.formatted("__trap"))
            : Source.hip(text.formatted("__builtin_trap"));
    List<CompletableFuture<Void>> waiters = new ArrayList<>();
    try (Program program = device.compile(source);
        var _ = rig.hold(stream)) {
      stream.launch(program.kernel("stop"), Kernels.ONE);
      DeviceEvent event = stream.recordEvent();
      waiters.add(event.toFuture());
      waiters.add(Threads.start(true, event::await));
      waiters.add(Threads.start(false, event::await));
      waiters.add(Threads.start(false, stream::synchronize));
    }
    for (CompletableFuture<Void> waiter : waiters) {
      assertThatThrownBy(() -> Threads.join(waiter)).isInstanceOf(DeviceLostException.class);
    }
    assertThatThrownBy(() -> device.allocateShared(4)).isInstanceOf(DeviceLostException.class);
    assertThatThrownBy(stream::close).isInstanceOf(DeviceLostException.class);
    device.trim();
    Kernels.assertWorks(rig.neighbour());
  }

  private static void lose(Rig rig, DeviceStream stream) {
    rig.driver().fail(rig.eventRecord, 0, rig.stickyError);
    assertThatThrownBy(stream::recordEvent).isInstanceOf(DeviceLostException.class);
  }
}
