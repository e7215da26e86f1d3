package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gamboa.Threads;
import dev.gamboa.contract.Data;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.interop.Interop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VirtualThreadsTest extends RigContract {
  private static final int THREADS = 10_000;
  private static final int CARRIERS = 2;

  @BeforeAll
  static void limitTheCarriers() {
    ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class)
        .setParallelism(CARRIERS);
  }

  @Test
  void tenThousandShareAKernelOnEachOfTwoDevicesAndStarveNobody() {
    Device neighbour = rig.neighbour();
    Rig neighbours = rig.devices().contains(neighbour) ? rig : Rig.CUDA;
    CountDownLatch started = new CountDownLatch(THREADS);
    List<CompletableFuture<Void>> threads = new ArrayList<>();
    try (DeviceStream far = neighbour.newStream();
        Program farProgram = Kernels.load(neighbour)) {
      List<DeviceStream> streams = List.of(first, far, second, far);
      List<Kernel> kernels = List.of(add, farProgram.kernel("add"));
      try (var _ = rig.hold(first);
          var _ = rig.hold(second);
          var _ = neighbours.hold(far)) {
        for (int i = 0; i < THREADS; i++) {
          int id = i;
          threads.add(
              Threads.start(
                  true, () -> work(streams.get(id % 4), kernels.get(id % 2), id, started)));
        }
        Threads.until(() -> started.getCount() == 0);
        assertCarriersAreFree();
        assertThat(threads).noneMatch(CompletableFuture::isDone);
      }
      threads.forEach(Threads::join);
    }
    // The pool keeps its blocks, up to the cache limit.
    device.setCacheLimit(0);
    device.setCacheLimit(device.info().memoryBytes() / 2);
    assertThat(rig.driver().leaks().size())
        .as("objects kept after a burst")
        .isLessThan(THREADS / 10);
  }

  private void work(DeviceStream stream, Kernel kernel, int id, CountDownLatch started) {
    started.countDown();
    try (DeviceBuffer value = stream.allocate(4)) {
      stream.fill(value, (byte) 0);
      stream.launch(kernel, Kernels.ONE, value, id);

      int[] result = new int[1];
      stream.copy(value, MemorySegment.ofArray(result));
      assertThat(result[0]).isEqualTo(id);
      assertThat(rig.driver().contextDepth()).isZero();
    }
  }

  @Test
  void noKindOfWaitKeepsACarrier() {
    try (DeviceBuffer buffer = first.allocate(1 << 20)) {
      SharedBuffer registered = device.register(Arena.ofAuto().allocate(4096, 4096));
      DeviceBuffer borrowed = first.borrow(buffer.handle(), 4);
      Interop io = Interop.of(first);
      List<CompletableFuture<Void>> threads = new ArrayList<>();
      try (var _ = rig.hold(first)) {
        first.copy(buffer.slice(0, 4), registered);
        first.fill(borrowed, (byte) 1);
        try (SharedBuffer closed = device.allocateShared(4)) {
          first.copy(buffer.slice(0, 4), closed);
        }
        DeviceEvent event = first.recordEvent();
        List<Runnable> waits =
            List.of(
                first::synchronize,
                io::use,
                event::await,
                registered::close,
                borrowed::close,
                device::trim,
                () -> Data.bytes(first, buffer));
        for (Runnable wait : waits) {
          for (int i = 0; i < CARRIERS; i++) {
            threads.add(Threads.start(true, wait));
          }
        }
        assertCarriersAreFree();
        assertThat(threads).noneMatch(CompletableFuture::isDone);
      }
      threads.forEach(Threads::join);
    }
  }

  /** Each yield puts the thread behind every other that can run. */
  @SuppressWarnings("ThreadPriorityCheck")
  private static void assertCarriersAreFree() {
    Threads.join(Threads.start(true, () -> IntStream.range(0, 1000).forEach(_ -> Thread.yield())));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWaitTimesOutOrIsInterruptedAndTheWorkGoesOn(boolean virtual) throws InterruptedException {
    try (DeviceBuffer value = Data.upload(first, 1)) {
      try (var _ = rig.hold(first)) {
        first.launch(add, Kernels.ONE, value, 1);
        DeviceEvent event = first.recordEvent();
        assertThat(outcome(virtual, false, () -> event.await(Duration.ofMillis(1))))
            .isEqualTo(false);
        assertThat(outcome(virtual, false, () -> first.synchronize(Duration.ZERO)))
            .isEqualTo(false);
        Duration forever = Duration.ofSeconds(Long.MAX_VALUE);
        assertThat(outcome(virtual, true, () -> event.await(forever)))
            .isInstanceOf(InterruptedException.class);
        assertThat(outcome(virtual, true, () -> first.synchronize(forever)))
            .isInstanceOf(InterruptedException.class);
      }
      assertThat(first.synchronize(Duration.ofMinutes(1))).isTrue();
      assertThat(Data.ints(first, value)).containsExactly(2);
    }
  }

  private static Object outcome(boolean virtual, boolean interrupt, Callable<Boolean> wait) {
    FutureTask<Boolean> task = new FutureTask<>(wait);
    Thread thread = Threads.builder(virtual).start(task);
    if (interrupt) {
      Threads.until(() -> thread.getState() == Thread.State.TIMED_WAITING);
      thread.interrupt();
    }
    Throwable thrown = catchThrowable(() -> Threads.join(task));
    return thrown == null ? task.resultNow() : thrown;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWaitWithoutALimitLeavesAnInterruptPending(boolean virtual) {
    try (DeviceBuffer value = Data.upload(first, 0)) {
      List<Runnable> waits =
          List.of(
              first::synchronize,
              () -> first.recordEvent().await(),
              () -> Data.ints(first, value),
              first::close);
      for (Runnable wait : waits) {
        var pending =
            new FutureTask<>(
                () -> {
                  wait.run();
                  return Thread.interrupted();
                });
        try (var _ = rig.hold(first)) {
          first.launch(add, Kernels.ONE, value, 1);
          Thread thread = Threads.builder(virtual).start(pending);
          awaitWaiter(pending);
          thread.interrupt();
          awaitWaiter(pending);
          assertThat(pending).isNotDone();
        }
        assertThat(Threads.join(pending)).isTrue();
      }
      assertThat(Data.ints(second, value)).containsExactly(waits.size());
    }
  }

  /** It is either inside the driver, or someone is polling for it. */
  private void awaitWaiter(Future<?> wait) {
    long calls = rig.driver().calls(null);
    Threads.until(
        () ->
            wait.isDone()
                || rig.driver().blockedThreads() > 0
                || rig.driver().calls(null) > calls + 50);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInterruptedThreadCanDoEverything(boolean virtual) {
    Runnable interrupted =
        () -> {
          Thread.currentThread().interrupt();
          Kernels.assertWorks(device);
          assertThat(Thread.interrupted()).isTrue();
        };
    Threads.join(Threads.start(virtual, interrupted));
  }
}
