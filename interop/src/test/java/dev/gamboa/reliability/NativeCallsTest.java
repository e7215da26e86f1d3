package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gamboa.Threads;
import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.Native;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.Source;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NativeCallsTest {
  @AfterEach
  void leavesNothingBehind() {
    Rig.assertAllClean();
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "HIP"})
  void theThreadIsRestoredWhateverTheBodyDoes(Rig rig) {
    try (Interop io = Interop.init(rig.device(), InteropType.TARGET)) {
      Interop.Body<IOException> strays =
          () -> {
            assertThat(rig == Rig.CUDA ? Cuda.cuCtxSynchronize() : rig.driver().contextDepth())
                .isZero();
            throw new IOException();
          };
      CallersState.assertKept(
          () -> assertThatThrownBy(() -> io.run(strays)).isInstanceOf(IOException.class));
      if (rig == Rig.HIP) {
        io.run(() -> io.check(Hip.hipSetDevice(1), "hipSetDevice"));
        assertThat(rig.driver().contextDepth()).isZero();
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aForeignEventHoldsTheStreamAndNotTheHost(Rig rig) throws InterruptedException {
    try (DeviceStream producer = rig.device().newStream();
        Interop consumer = Interop.init(rig.device(), InteropType.TARGETSYNC)) {
      TestDriver.Gate gate = rig.hold(producer);
      try (DeviceEvent produced = producer.recordEvent()) {
        try (gate) {
          consumer.waitFor(produced.handle());
          assertThat(consumer.stream().synchronize(Duration.ofMillis(20))).isFalse();
        }
        consumer.use();
        assertThat(produced.isDone()).isTrue();
      }
    }
  }

  @Test
  void refusesAnOpenClEventOfAnotherContext() {
    try (ForeignStream foreign = ForeignStream.create(Rig.OPENCL);
        Interop theirs = Interop.adopt(ForeignRuntime.OPENCL, foreign.handle());
        Interop ours = Interop.init(Rig.OPENCL.device(), InteropType.TARGETSYNC);
        DeviceEvent event = theirs.stream().recordEvent()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ours.waitFor(event.handle()))
          .withMessageContaining("context");
    }
  }

  @Test
  void aCaptureTakesCallsAndRefusesWaits() {
    try (Arena arena = Arena.ofConfined();
        Interop io = Interop.init(Rig.CUDA.device(), InteropType.TARGETSYNC);
        DeviceBuffer value = Data.upload(io.stream(), 1);
        DeviceEvent event = io.stream().recordEvent()) {
      MemorySegment stream = io.getPtr(Property.TARGETSYNC);
      MemorySegment handle = event.handle();
      io.run(() -> io.check(Cuda.cuStreamBeginCapture_v2(stream, 0), "begin"));
      io.run(() -> Native.fill(io, value, 0), value);
      assertThatIllegalStateException()
          .isThrownBy(() -> io.waitFor(handle))
          .withMessageContaining("captured");
      MemorySegment graph = arena.allocate(ADDRESS);
      io.run(() -> io.check(Cuda.cuStreamEndCapture(stream, graph), "end"));
      io.check(Cuda.cuGraphDestroy(graph.get(ADDRESS, 0)), "destroy");
      assertThat(Data.ints(io.stream(), value)).containsExactly(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBorrowClosedFromAnotherThreadWaitsForTheCall(Rig rig) throws Exception {
    AtomicBoolean released = new AtomicBoolean();
    try (Interop io = Interop.init(rig.device(), InteropType.TARGETSYNC);
        DeviceBuffer owned = io.stream().allocate(4)) {
      DeviceBuffer borrowed = io.stream().borrow(owned.handle(), 4, () -> released.set(true));
      Thread closer = new Thread(borrowed::close);
      io.run(
          () -> {
            closer.start();
            Threads.until(() -> Threads.isWaiting(closer));
            assertThat(released).isFalse();
          },
          borrowed);
      closer.join();
      assertThat(released).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aStreamClosedFromAnotherThreadWaitsForTheCall(Rig rig) throws Exception {
    try (DeviceStream stream = rig.device().newStream();
        DeviceBuffer value = stream.allocate(4)) {
      Thread closer = new Thread(stream::close);
      stream.call(
          _ -> {
            assertThatIllegalStateException()
                .isThrownBy(stream::close)
                .withMessageContaining("inside a call");
            closer.start();
            Threads.until(() -> Threads.isWaiting(closer));
            stream.fill(value, (byte) 0);
          },
          value);
      closer.join();
      assertThatIllegalStateException()
          .isThrownBy(() -> stream.call(_ -> {}))
          .withMessageContaining("closed");
    }
  }

  @Test
  void aProgramOutlivesACallThatUsesItsVariable() {
    try (Interop io = Interop.init(Rig.CUDA.device(), InteropType.TARGETSYNC)) {
      Program program =
          Rig.CUDA.device().compile(Source.cuda("__device__ int x; __global__ void k() { x++; }"));
      DeviceBuffer variable = program.global("x");
      MemorySegment handle = variable.handle();
      io.run(
          () -> {
            program.close();
            io.use();
            Rig.CUDA.device().trim();
            io.check(Native.fill(io, io.getPtr(Property.TARGETSYNC), handle, 4, 0), "fill");
          },
          variable);
    }
  }

  @Test
  void aPreparedLaunchLearnsOfACloseDuringACall() {
    try (Interop io = Interop.init(Rig.CUDA.device(), InteropType.TARGETSYNC);
        Program program = Kernels.load(Rig.CUDA.device())) {
      DeviceBuffer value = io.stream().allocate(4);
      Launch add = program.kernel("add").prepare(Grid.covering(1), value, 1);
      io.run(
          () -> {
            io.stream().launch(add);
            value.close();
            assertThatIllegalStateException().isThrownBy(() -> io.stream().launch(add));
          },
          value);
    }
  }

  /** HIP keeps the arguments of every update until the graph is destroyed. */
  @Test
  void aHipGraphIsReplacedAfterManyUpdates() {
    long before = Rig.HIP.driver().calls("hipGraphExecDestroy");
    try (DeviceStream stream = Rig.HIP.device().newStream();
        Program program = Kernels.load(Rig.HIP.device());
        DeviceBuffer value = Data.upload(stream, 0)) {
      Launch add = program.kernel("add").prepare(Grid.ofGroups(1).group(1), value, 0);
      try (Recording recording =
          Rig.HIP
              .device()
              .record(recorder -> IntStream.range(0, 100).forEach(_ -> recorder.launch(add)))) {
        for (int i = 1; i <= 100; i++) {
          recording.update(add.setInt(1, i));
          stream.replay(recording);
        }
        assertThat(Data.ints(stream, value)).containsExactly(100 * 5050);
        Rig.HIP.device().trim();
        assertThat(Rig.HIP.driver().calls("hipGraphExecDestroy")).isEqualTo(before + 1);
      }
    }
  }

  @Test
  void twoVirtualThreadsCanMeetInsideTheirCalls() throws Exception {
    Assumptions.assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two carriers");
    CountDownLatch both = new CountDownLatch(2);
    try (Interop io = Interop.init(Rig.CUDA.device(), InteropType.TARGET);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Callable<Boolean> meet =
          () ->
              io.call(
                  () -> {
                    both.countDown();
                    return both.await(60, TimeUnit.SECONDS);
                  });
      for (Future<Boolean> met : threads.invokeAll(List.of(meet, meet))) {
        assertThat(met.get()).isTrue();
      }
    }
  }

  @Test
  void aVirtualThreadsFullStackThrows() throws Exception {
    try (Interop io = Interop.init(Rig.CUDA.device(), InteropType.TARGET);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      threads.submit(() -> io.run(() -> {})).get();
      assertThat(threads.submit(() -> callFromEveryDepth(io)).get()).isTrue();
    }
  }

  /** Returns whether a call has succeeded, having tried from the bottom of the stack up. */
  @SuppressWarnings("InfiniteRecursion")
  private static boolean callFromEveryDepth(Interop io) {
    try {
      if (callFromEveryDepth(io)) {
        return true;
      }
    } catch (StackOverflowError e) {
      // This is the deepest frame.
    }
    try {
      return io.call(() -> true);
    } catch (StackOverflowError e) {
      return false;
    }
  }
}
