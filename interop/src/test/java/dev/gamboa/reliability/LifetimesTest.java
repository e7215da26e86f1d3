package dev.gamboa.reliability;

import static dev.gamboa.reliability.Kernels.ONE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.Threads;
import dev.gamboa.contract.Data;
import dev.gamboa.device.ArraySection;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closes things at the worst moment. Gates make sure that the work is still queued. */
class LifetimesTest extends RigContract {
  private static final int ROUNDS = Effort.of(40, 1000);

  @Test
  void queuedWorkOutlivesEverythingThatItNames() {
    try (DeviceBuffer result = first.allocate(4)) {
      SharedBuffer shared = device.allocateShared(4);
      shared.segment().set(JAVA_INT, 0, 40);
      DeviceBuffer pooled = first.allocate(4);
      Recording recording =
          device.record(
              recorder -> {
                recorder.launch(add, ONE, pooled, 1);
                recorder.copy(pooled, result);
              });
      try (var _ = rig.hold(first)) {
        first.copy(shared, pooled);
        first.launch(add, ONE, pooled, 1);
        first.replay(recording);
        for (int time = 0; time < 2; time++) {
          shared.close();
          pooled.close();
          recording.close();
          program.close();
        }
        device.setCacheLimit(0);
        assertThat(first.recordEvent().isDone()).isFalse();
      } finally {
        device.setCacheLimit(device.info().memoryBytes() / 2);
      }
      assertThat(Data.ints(first, result)).containsExactly(42);
    }
  }

  @Test
  void noCloseOrWaitIsHeldUpByAnUnrelatedStream() {
    Runnable unrelated =
        () -> {
          try (SharedBuffer shared = device.allocateShared(4)) {
            second.fill(shared, (byte) 1);
          }
          second.synchronize();
          device.allocateShared(4).close();
        };
    try (var _ = rig.hold(first)) {
      Threads.join(Threads.start(false, unrelated));
      assertThat(first.recordEvent().isDone()).isFalse();
    }
  }

  @Test
  void everyCloseOfAStreamWaitsForItsWork() {
    try (DeviceBuffer value = Data.upload(first, 1)) {
      List<CompletableFuture<Void>> closes;
      try (var _ = rig.hold(first)) {
        first.launch(add, ONE, value, 1);
        closes = List.of(Threads.start(false, first::close), Threads.start(false, first::close));
        rig.awaitBlockedThreads(2);
        assertThatIllegalStateException().isThrownBy(() -> first.launch(add, ONE, value, 1));
        assertThat(closes).noneMatch(CompletableFuture::isDone);
      }
      closes.forEach(Threads::join);
      assertThat(Data.ints(second, value)).containsExactly(2);
    }
  }

  @Test
  void launchesThatRaceTwoClosesOfTheirProgramRunOrAreRefused() {
    for (int round = 0; round < ROUNDS / 4; round++) {
      Program doomed = Kernels.load(device);
      try (DeviceBuffer count = Data.upload(first, 0)) {
        Launch launch = doomed.kernel("add").prepare(ONE, count, 1);
        int accepted = race(() -> first.launch(launch), doomed::close);
        assertThat(Data.ints(first, count)).containsExactly(accepted);
      }
    }
  }

  @Test
  void launchesThatRaceTwoClosesOfTheirStreamRunOrAreRefused() {
    for (int round = 0; round < ROUNDS; round++) {
      DeviceStream doomed = device.newStream();
      try (DeviceBuffer count = Data.upload(doomed, 0)) {
        int accepted = race(() -> doomed.launch(add, ONE, count, 1), doomed::close);
        assertThat(Data.ints(first, count)).containsExactly(accepted);
      }
    }
  }

  @Test
  void launchesThatRaceTwoClosesOfRegisteredMemoryAllReachIt() {
    for (int round = 0; round < ROUNDS; round++) {
      try (Arena arena = Arena.ofShared()) {
        MemorySegment count = arena.allocate(4096, 4096);
        SharedBuffer doomed = device.register(count);
        int accepted = race(() -> first.launch(add, ONE, doomed, 1), doomed::close);
        assertThat(count.get(JAVA_INT, 0)).isEqualTo(accepted);
      }
    }
  }

  /** Repeats an operation until it is refused as closed, and returns how many were accepted. */
  private static int race(Runnable operation, Runnable close) {
    AtomicInteger accepted = new AtomicInteger();
    Runnable closer =
        () -> {
          Threads.until(() -> accepted.get() > 0);
          close.run();
        };
    var closes = List.of(Threads.start(false, closer), Threads.start(true, closer));
    assertThatIllegalStateException()
        .isThrownBy(
            () -> {
              for (boolean closed = false; !closed; accepted.incrementAndGet()) {
                closed = closes.stream().allMatch(CompletableFuture::isDone);
                operation.run();
                if (accepted.get() > 500) {
                  // The closers are short of a core, and the driver's queue should not fill.
                  LockSupport.parkNanos(100_000);
                }
              }
            })
        .withMessageEndingWith("is closed");
    closes.forEach(Threads::join);
    return accepted.get();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 200 << 10, 3 << 20, 17 << 20})
  void aCopysArenaCanCloseAsSoonAsItReturns(int size) {
    byte[] bytes = Data.randomBytes(size);
    try (DeviceBuffer buffer = first.allocate(size)) {
      // A large copy may wait for the stream, so it cannot be made behind a gate.
      try (var _ = size < 1 << 20 ? rig.hold(first) : null;
          Arena arena = Arena.ofConfined()) {
        MemorySegment source = arena.allocateFrom(JAVA_BYTE, bytes);
        first.copy(source, buffer);
        source.fill((byte) 0);
      }
      Data.assertSame(Data.bytes(first, buffer), bytes);
    }
  }

  @Test
  void aBlockThatAnotherStreamStillWritesIsReusedBehindIt() {
    DeviceBuffer earlier = second.allocate(4);
    assertNextLifeWaits(earlier, second);
  }

  @Test
  void aBlockReusedByItsWriterWaitsAtItsFirstUseElsewhere() {
    DeviceBuffer earlier = first.allocate(4);
    assertNextLifeWaits(earlier, first);
  }

  private void assertNextLifeWaits(DeviceBuffer earlier, DeviceStream allocator) {
    MemorySegment block = earlier.handle();
    DeviceBuffer later;
    try (var _ = rig.hold(first)) {
      first.fill(earlier, (byte) 1);
      earlier.close();
      later = allocator.allocate(4);
      second.fill(later, (byte) 2);
      DeviceEvent filled = second.recordEvent();
      // A test driver runs work at the second question.
      var _ = filled.isDone();
      assertThat(filled.isDone()).isFalse();
    }
    try (later) {
      assertThat(later.handle()).isEqualTo(block);
      second.synchronize();
      first.synchronize();
      assertThat(Data.ints(second, later)).containsExactly(0x02020202);
    }
  }

  @Test
  void aWaitForAnEventHoldsUpNoOtherUserOfIt() {
    CompletableFuture<Void> waiter;
    try (var _ = rig.hold(first)) {
      DeviceEvent event = first.recordEvent();
      long calls = rig.driver().calls(null);
      waiter = Threads.start(false, event::await);
      // It is either inside the driver, or polling.
      Threads.until(
          () -> rig.driver().blockedThreads() > 0 || rig.driver().calls(null) > calls + 100);
      assertThat(event.isDone()).isFalse();
      second.waitFor(event);
    }
    Threads.join(waiter);
  }

  @Test
  void aCopyWithinHostMemoryLeavesTheStreamToOthersWhileItWaits() {
    try (SharedBuffer from = device.allocateShared(8);
        SharedBuffer to = device.allocateShared(8)) {
      ArraySection all = ArraySection.of(JAVA_INT, 2);
      List<Runnable> copies =
          List.of(
              () -> first.copy(from, to),
              () -> first.copy(from, all, to, all),
              () -> first.copy(MemorySegment.ofArray(new int[2]), to));
      for (Runnable copy : copies) {
        CompletableFuture<Void> copying;
        try (var _ = rig.hold(first)) {
          copying = Threads.start(false, copy);
          Threads.until(() -> copying.isDone() || rig.driver().blockedThreads() > 0);
          assertThat(Threads.elsewhere(() -> first.recordEvent().isDone())).isFalse();
        }
        Threads.join(copying);
      }
    }
  }

  @Test
  void memoryIsRegisteredOnceInARuntime() {
    assumeTrue(rig == Rig.CUDA || rig == Rig.HIP);
    MemorySegment page = Arena.ofAuto().allocate(4096, 4096);
    try (var _ = device.register(page)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> rig.neighbour().register(page.asSlice(8)))
          .withMessageContaining(device + " already shares");
      Rig.OPENCL.device().register(page).close();
    }
    rig.neighbour().register(page).close();
  }
}
