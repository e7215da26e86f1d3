package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.Threads;
import dev.gamboa.contract.Data;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.interop.Interop;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A custom operation inside someone else's CUDA or HIP framework: adopt, view, launch, detach. */
@Timeout(120)
class JoiningTest {
  private static final int MAX_CALLS = 20;

  static Stream<Arguments> everyStream() {
    return Stream.of(Rig.CUDA, Rig.HIP)
        .flatMap(rig -> Stream.of(Framework.Stream.values()).map(kind -> Arguments.of(rig, kind)));
  }

  @AfterEach
  void leavesNothingBehind() {
    Rig.assertAllClean();
  }

  private static Program loadFor(Framework owner) {
    try (Interop io = owner.adopt()) {
      return Kernels.load(io.stream().device());
    }
  }

  private static void addOne(Framework owner, Kernel add) {
    Interop joined = owner.adopt();
    joined.stream().launch(add, Kernels.ONE, joined.stream().view(owner.value, 4), 1);
    joined.detach();
  }

  private static long waits(Rig rig) {
    return (rig == Rig.CUDA
            ? Stream.of("cuStreamSynchronize", "cuEventSynchronize", "cuCtxSynchronize")
            : Stream.of("hipStreamSynchronize", "hipEventSynchronize", "hipDeviceSynchronize"))
        .mapToLong(rig.driver()::calls)
        .sum();
  }

  @ParameterizedTest
  @MethodSource("everyStream")
  void roundsQueueBehindAHeldStream(Rig rig, Framework.Stream kind) {
    try (Framework owner = new Framework(rig, kind);
        Program program = loadFor(owner)) {
      try (var _ = rig.driver().hold(owner.stream)) {
        owner.set(1000);
        for (int i = 0; i < 100; i++) {
          addOne(owner, program.kernel("add"));
        }
      }
      assertThat(owner.get()).isEqualTo(1100);
    }
  }

  @ParameterizedTest
  @MethodSource("everyStream")
  void noRoundWaitsOrTakesManyCalls(Rig rig, Framework.Stream kind) {
    try (Framework owner = new Framework(rig, kind);
        Program program = loadFor(owner);
        DeviceStream _ = program.device().newStream()) {
      Kernel add = program.kernel("add");
      owner.set(0);
      long most = 0;
      for (int batch = 0; batch < 20; batch++) {
        long waits = waits(rig);
        for (int i = 0; i < 10; i++) {
          long before = rig.driver().calls(null);
          addOne(owner, add);
          // The very first may create a stream for its events.
          most = batch + i == 0 ? 0 : Math.max(most, rig.driver().calls(null) - before);
        }
        assertThat(waits(rig)).isEqualTo(waits);
        owner.synchronize();
      }
      assertThat(most).isBetween(1L, (long) MAX_CALLS);
      assertThat(owner.get()).isEqualTo(200);
    }
  }

  @ParameterizedTest
  @CsvSource({"CUDA, CREATED", "HIP, PER_THREAD"})
  void aHundredThousandRoundsStayFlat(Rig rig, Framework.Stream kind) {
    try (Framework owner = new Framework(rig, kind);
        Program program = loadFor(owner)) {
      Kernel add = program.kernel("add");
      owner.set(0);
      Footprint early = null;
      for (int thousands = 0; thousands < 100; thousands++) {
        long before = rig.driver().calls(null);
        for (int i = 0; i < 1000; i++) {
          addOne(owner, add);
        }
        assertThat(rig.driver().calls(null) - before).isLessThanOrEqualTo(1000L * MAX_CALLS);
        early = thousands == 9 ? Footprint.of(rig) : early;
      }
      Footprint late = Footprint.of(rig);
      assertThat(late.driverObjects()).isLessThanOrEqualTo(early.driverObjects() + 8);
      assertThat(late.heapBytes()).isLessThan(early.heapBytes() + (1 << 20));
      assertThat(owner.get()).isEqualTo(100_000);
    }
  }

  @Test
  void anOpenClQueueIsJoinedWithNoWaitToo() {
    Rig rig = Rig.OPENCL;
    try (DeviceStream owner = rig.device().newStream();
        Program program = Kernels.load(rig.device());
        DeviceBuffer value = Data.upload(owner, 0)) {
      MemorySegment queue = Rig.handleOf(owner);
      try (var _ = rig.driver().hold(queue)) {
        for (int i = 0; i < 100; i++) {
          Interop joined = Interop.adopt(rig.runtime, queue);
          DeviceBuffer theirs = joined.stream().view(value.handle(), 4);
          joined.stream().launch(program.kernel("add"), Kernels.ONE, theirs, 1);
          joined.detach();
        }
      }
      assertThat(Data.ints(owner, value)).containsExactly(100);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void aLaterAdoptionRevivesNothingOfAnEarlierOne(Rig rig) {
    try (Framework owner = new Framework(rig, Framework.Stream.CREATED);
        Program program = loadFor(owner)) {
      owner.set(0);
      Interop first = owner.adopt();
      DeviceStream old = first.stream();
      Launch add = program.kernel("add").prepare(Kernels.ONE, old.view(owner.value, 4), 1);
      old.launch(add);
      first.detach();
      try (Interop second = owner.adopt()) {
        first.close();
        old.close();
        List<Runnable> stale =
            List.of(
                () -> second.stream().launch(add),
                () -> old.launch(add),
                () -> old.allocate(4),
                () -> old.view(owner.value, 4),
                old::recordEvent,
                old::synchronize);
        stale.forEach(use -> assertThatIllegalStateException().isThrownBy(use::run));
        assertThat(Data.ints(second.stream(), second.stream().view(owner.value, 4)))
            .containsExactly(1);
      }
    }
  }

  /** Another thread keeps ending the timelines that the rounds would go on with. */
  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP", "OPENCL"})
  void roundsOnSeveralStreamsKeepTheirOrderOnOurBuffer(Rig rig) {
    Device device = rig.device();
    try (DeviceStream one = device.newStream();
        DeviceStream other = device.newStream();
        Program program = Kernels.load(device);
        DeviceBuffer sum = Data.upload(one, 0)) {
      List<MemorySegment> handles = List.of(Rig.handleOf(one), Rig.handleOf(other));
      Runnable rounds =
          () -> {
            for (int i = 0; i < 1000; i++) {
              Interop joined = Interop.adopt(device, rig.runtime, handles.get(i / 3 % 2));
              try (DeviceBuffer scratch = joined.stream().allocate(4)) {
                joined.stream().copy(sum, scratch);
                joined.stream().launch(program.kernel("add"), Kernels.ONE, scratch, 1);
                joined.stream().copy(scratch, sum);
              }
              joined.detach();
            }
          };
      CompletableFuture<Void> joining = Threads.start(rig == Rig.CUDA, rounds);
      Threads.until(
          () -> {
            device.trim();
            return joining.isDone();
          });
      Threads.join(joining);
      assertThat(Data.ints(one, sum)).containsExactly(1000);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void theOwnerMayDestroyItsStreamAtOnce(Rig rig) {
    try (Framework owner = new Framework(rig, Framework.Stream.CREATED);
        Program _ = loadFor(owner)) {
      Interop joined = owner.adopt();
      DeviceStream stream = joined.stream();
      Device device = stream.device();
      DeviceBuffer kept = stream.allocate(4);
      DeviceEvent done;
      try (var _ = rig.driver().hold(owner.stream)) {
        try (Program program = Kernels.load(device);
            DeviceBuffer scratch = Data.upload(stream, 40)) {
          stream.launch(program.kernel("add"), Kernels.ONE, scratch, 2);
          stream.copy(scratch, kept);
        }
        done = stream.recordEvent();
        joined.detach();
        // HIP's destroy waits for the work, so there it has to come after the hold.
        if (rig == Rig.CUDA) {
          owner.destroyStream();
        }
        assertThat(done.isDone()).isFalse();
      }
      owner.destroyStream();
      try (kept;
          DeviceStream ours = device.newStream()) {
        assertThat(Data.ints(ours, kept)).containsExactly(42);
        Threads.join(done.toFuture());
      }
      device.trim();
      assertThat(device.memoryStats().liveBytes()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({"CUDA, CREATED", "CUDA, PER_THREAD", "HIP, CREATED", "HIP, PER_THREAD"})
  void earlierRoundsDoNotSpoilTheOwnersCapture(Rig rig, Framework.Stream kind) {
    try (Framework owner = new Framework(rig, kind);
        Program program = loadFor(owner);
        DeviceStream other = program.device().newStream()) {
      Kernel add = program.kernel("add");
      owner.set(0);
      addOne(owner, add);
      owner.beginCapture();
      addOne(owner, add);
      addOne(owner, add);
      Data.upload(other, 1).close();
      other.synchronize();
      owner.endCaptureAndRun();
      assertThat(owner.get()).isEqualTo(3);
      // Only a trim can tell that the work of a graph is over.
      program.close();
      other.device().trim();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void theOwnerMayDestroyItsContextAfterTheLastDetach(Rig rig) {
    try (Framework owner = new Framework(rig, Framework.Stream.NULL)) {
      try (var _ = rig.driver().hold(owner.stream)) {
        Interop joined = owner.adopt();
        joined.stream().fillInt(joined.stream().view(owner.value, 4), 7);
        joined.detach();
      }
      assertThat(owner.get()).isEqualTo(7);
    }
  }

  @ParameterizedTest
  @MethodSource("everyStream")
  void aFutureOutlivesTheLastDetach(Rig rig, Framework.Stream kind) {
    try (Framework owner = new Framework(rig, kind)) {
      owner.set(7);
      Interop joined = owner.adopt();
      DeviceStream stream = joined.stream();
      var future = stream.downloadAsync(stream.view(owner.value, 4).as(int[].class));
      joined.detach();
      assertThat(Threads.join(future)).containsExactly(7);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void thePerThreadStreamIsOnlyItsThreads(Rig rig) {
    try (Framework owner = new Framework(rig, Framework.Stream.PER_THREAD);
        Interop joined = owner.adopt()) {
      DeviceStream stream = joined.stream();
      DeviceBuffer theirs = stream.view(owner.value, 4);
      List<Runnable> uses =
          List.of(
              () -> stream.fillInt(theirs, 1),
              () -> stream.copy(theirs, MemorySegment.ofArray(new int[1])),
              () -> stream.call(_ -> {}, theirs),
              () -> joined.run(() -> {}),
              stream::recordEvent,
              stream::synchronize,
              joined::use,
              joined::detach,
              joined::close);
      for (boolean virtual : List.of(false, true)) {
        for (Runnable use : uses) {
          assertThatIllegalStateException()
              .isThrownBy(() -> Threads.join(Threads.start(virtual, use)))
              .withMessageContaining("per-thread default stream of");
        }
      }
      assertThatIllegalStateException()
          .isThrownBy(() -> Threads.join(Threads.start(true, owner::adopt)))
          .withMessageContaining("virtual thread");
      owner.set(5);
      assertThat(Data.ints(stream, theirs)).containsExactly(5);
    }
  }

  /** Above a size, a copy takes routes that other streams would give to helper threads. */
  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void aLargeCopyStaysOnThePerThreadStream(Rig rig) {
    byte[] bytes = Data.randomBytes(20 << 20);
    try (Framework owner = new Framework(rig, Framework.Stream.PER_THREAD);
        Interop joined = owner.adopt();
        DeviceBuffer buffer = Data.upload(joined.stream(), bytes)) {
      Data.assertSame(Data.bytes(joined.stream(), buffer), bytes);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void thePerThreadStreamsEventsAndFuturesOutliveItsThread(Rig rig) throws InterruptedException {
    record Left(DeviceEvent event, CompletableFuture<int[]> future, DeviceBuffer buffer) {}
    var left = new CompletableFuture<Left>();
    Runnable work =
        () -> {
          Interop joined = Interop.adopt(rig.device(), rig.runtime, MemorySegment.ofAddress(2));
          var values = joined.stream().upload(new int[] {4, 2});
          left.complete(
              new Left(
                  joined.stream().recordEvent(), joined.stream().downloadAsync(values), values));
          joined.detach();
        };
    Threads.builder(false).start(work).join();
    try (DeviceBuffer buffer = Threads.join(left).buffer;
        DeviceStream ours = rig.device().newStream()) {
      ours.waitFor(left.join().event);
      assertThat(Data.ints(ours, buffer)).containsExactly(4, 2);
      Threads.join(Threads.start(true, left.join().event::await));
      assertThat(Threads.join(left.join().future)).containsExactly(4, 2);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void anotherThreadCanWaitForThePerThreadStreamsWork(Rig rig) {
    try (Framework owner = new Framework(rig, Framework.Stream.PER_THREAD);
        Interop joined = owner.adopt();
        DeviceStream other = joined.stream().device().newStream();
        DeviceBuffer value = joined.stream().allocate(4)) {
      CompletableFuture<Void> waiter;
      try (var _ = rig.driver().hold(owner.stream)) {
        joined.stream().fillInt(value, 9);
        DeviceEvent event = joined.stream().recordEvent();
        assertThat(Threads.<Boolean>elsewhere(event::isDone)).isFalse();
        waiter = Threads.start(false, event::await);
      }
      assertThat(Threads.elsewhere(() -> Data.ints(other, value))).containsExactly(9);
      Threads.join(waiter);
    }
  }
}
