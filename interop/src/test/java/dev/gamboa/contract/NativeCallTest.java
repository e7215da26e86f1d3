package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropException;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Validate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NativeCallTest extends KernelContract {
  private static final Grid ONE = Grid.covering(1);
  private static final int TWOS = 0x02020202;

  private Interop io;

  @BeforeEach
  void openInterop() {
    io = Interop.of(stream);
  }

  @AfterEach
  void closeInterop() {
    io.close();
  }

  @Test
  void aCallRunsBetweenKernels() {
    try (DeviceBuffer value = upload(stream, 0)) {
      stream.launch(kernel("add"), ONE, value, 5, 1);
      io.run(() -> Native.fill(io, value, 2), value);
      stream.launch(kernel("add"), ONE, value, 1, 1);
      assertThat(ints(stream, value)).containsExactly(TWOS + 1);
    }
  }

  /** The sizes fall either side of where a shared stream changes its way of copying an array. */
  @ParameterizedTest
  @ValueSource(ints = {4097, (256 << 10) + 1, 1 << 20, (1 << 20) + 1})
  void copiesTouchOnlyTheirPartOfAnArrayAfterACall(int size) {
    byte[] source = Data.randomBytes(size + 10);
    byte[] target = new byte[size + 10];
    try (DeviceBuffer buffer = stream.allocate(size + 3)) {
      io.run(() -> Native.fill(io, buffer, 2), buffer);
      stream.copy(MemorySegment.ofArray(source).asSlice(5, size), buffer.slice(3, size));
      stream.copy(buffer.slice(3, size), MemorySegment.ofArray(target).asSlice(7));
    }
    byte[] expected = new byte[size + 10];
    System.arraycopy(source, 5, expected, 7, size);
    Data.assertSame(target, expected);
  }

  @Test
  void resultsAndFailuresComeOutUnchangedOnEitherKindOfThread() throws Exception {
    IOException failure = new IOException();
    Runnable check =
        () -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment confined = arena.allocateFrom(JAVA_INT, 7);
            int nested = io.call(() -> io.call(() -> confined.get(JAVA_INT, 0)));
            assertThat(nested).isEqualTo(7);
          }
          assertThat(io.<Object, RuntimeException>call(() -> null)).isNull();
          assertThatThrownBy(
                  () ->
                      io.run(
                          () -> {
                            throw failure;
                          }))
              .isSameAs(failure);
        };
    check.run();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      threads.submit(check).get();
    }
  }

  @Test
  @Tag("threads")
  void virtualThreadsKeepTheContextAcrossWaitsAndTheLibrarysOwnCalls() throws Exception {
    List<Future<int[]>> results = new ArrayList<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 40; i++) {
        long bytes = 4 + 4096L * i;
        results.add(
            threads.submit(
                () -> {
                  try (DeviceBuffer buffer = stream.allocate(bytes)) {
                    io.run(
                        () -> {
                          Thread.sleep(1);
                          stream.allocate(bytes << 3).close();
                          stream.synchronize();
                          Native.fill(io, buffer, 2);
                        },
                        buffer);
                    return ints(stream, buffer.slice(0, 4));
                  }
                }));
      }
    }
    for (Future<int[]> result : results) {
      assertThat(result.get()).containsExactly(TWOS);
    }
  }

  @Test
  void aCallHoldsNoLock() throws Exception {
    try (ExecutorService threads = Executors.newCachedThreadPool();
        DeviceBuffer value = upload(stream, 0)) {
      io.run(
          () -> threads.submit(() -> io.run(() -> stream.fill(value, (byte) 2), value)).get(),
          value);
      assertThat(ints(stream, value)).containsExactly(TWOS);
    }
  }

  @Test
  void aBufferClosedDuringACallIsNotReusedBeforeItsEnd() {
    DeviceBuffer doomed = stream.allocate(4);
    MemorySegment handle = doomed.handle();
    try (DeviceBuffer next =
        io.call(
            () -> {
              doomed.close();
              DeviceBuffer other = upload(stream, 9);
              io.check(Native.fill(io, io.getPtr(Property.TARGETSYNC), handle, 4, 2), "fill");
              return other;
            },
            doomed)) {
      assertThat(ints(stream, next)).containsExactly(9);
    }
  }

  @Test
  void aWaitInsideACallLeavesSharedMemoryWithTheDevice() {
    try (SharedBuffer shared = device.allocateShared(4)) {
      io.run(
          () -> {
            stream.synchronize();
            Native.fill(io, shared, 2);
          },
          shared);
      stream.synchronize();
      assertThat(shared.segment().get(JAVA_INT, 0)).isEqualTo(TWOS);
    }
  }

  @Test
  void checkNamesTheRuntimesStatus() {
    io.check(0, "fine");
    int outOfMemory =
        switch (io.foreignRuntime()) {
          case OPENCL -> -4;
          case HSA -> 0x1008;
          default -> 2;
        };
    assertThatExceptionOfType(DeviceOutOfMemoryException.class)
        .isThrownBy(() -> io.check(outOfMemory, "theirAllocation"))
        .withMessageMatching(
            "theirAllocation failed: (CUDA_ERROR_|hipError|HSA_STATUS_|CL_MEM_).*");
    if (io.foreignRuntime() == ForeignRuntime.OPENCL) {
      assertThatThrownBy(() -> io.check(-36, "theirCall"))
          .isExactlyInstanceOf(DeviceException.class);
    }
  }

  @Test
  void anEventsHandleOrdersAnotherStreamAndTheHost() {
    try (DeviceStream other = device.newStream();
        Interop theirs = Interop.of(other);
        DeviceBuffer value = upload(stream, 1)) {
      stream.launch(kernel("add"), ONE, value, 4, 1);
      try (DeviceEvent added = stream.recordEvent()) {
        theirs.waitFor(added.handle());
        other.launch(kernel("add"), ONE, value, 10, 1);
        assertThat(ints(other, value)).containsExactly(15);
        Native.await(io, added.handle());
        assertThat(added.isDone()).isTrue();
      }
    }
  }

  @Test
  void anEventThatIsLongDoneStillHasAHandle() {
    DeviceEvent event;
    try (DeviceStream gone = device.newStream()) {
      event = gone.recordEvent();
    }
    try (event) {
      assertThat(event.handle()).isEqualTo(event.handle());
      Native.await(io, event.handle());
      io.waitFor(event.handle());
      stream.synchronize();
    }
    assertThatIllegalStateException().isThrownBy(event::handle).withMessageContaining("closed");
  }

  @Test
  void misuseIsRefusedBeforeTheBodyRuns() {
    Interop.Body<RuntimeException> never = () -> fail("The body ran");
    DeviceBuffer closed = stream.allocate(4);
    closed.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> io.run(never, closed))
        .withMessageContaining("closed");
    try (DeviceStream host = Devices.host().newStream();
        DeviceBuffer foreign = host.allocate(4);
        DeviceBuffer own = stream.allocate(4);
        Interop streamless = Interop.init(device, InteropType.TARGET)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> io.run(never, foreign))
          .withMessageContaining("cannot be used on");
      assertThatThrownBy(() -> streamless.run(never, own)).hasMessageContaining("no stream");
      assertThatThrownBy(() -> streamless.waitFor(MemorySegment.ofAddress(8)))
          .hasMessageContaining("no stream");
      assertThatExceptionOfType(UnavailableException.class)
          .isThrownBy(() -> host.recordEvent().handle());
      try (DeviceBuffer borrowed = stream.borrow(own.handle(), 4)) {
        assertThatIllegalStateException()
            .isThrownBy(() -> io.run(borrowed::close, borrowed))
            .withMessageContaining("inside a call");
      }
    }
    assertThatIllegalArgumentException().isThrownBy(() -> io.waitFor(MemorySegment.NULL));
    io.close();
    assertThatExceptionOfType(InteropException.class).isThrownBy(() -> io.run(never));
    assertThatExceptionOfType(InteropException.class).isThrownBy(() -> Interop.NONE.run(never));
  }

  private void step(Operations operations, Launch add, DeviceBuffer value, DeviceBuffer seen) {
    operations.call(on -> io.check(Native.fill(io, on, value.handle(), 4, 2), "fill"), value);
    operations.launch(add);
    operations.copy(value, seen);
  }

  @Test
  void oneMethodQueuesOrRecordsAndUpdatesReachOnlyLaterReplays() {
    int replays = 20;
    try (DeviceBuffer value = upload(stream, 0);
        DeviceBuffer seen = upload(stream, 0);
        DeviceBuffer all = stream.allocate(4L * replays)) {
      Launch add = kernel("add").prepare(ONE, value, -1, 1);
      step(stream, add, value, seen);
      assertThat(ints(stream, seen)).containsExactly(TWOS - 1);
      try (Recording recording = device.record(recorder -> step(recorder, add, value, seen))) {
        for (int i = 0; i < replays; i++) {
          recording.update(add.setInt(1, i));
          stream.replay(recording);
          stream.copy(seen, all.slice(4L * i, 4));
        }
      }
      assertThat(ints(stream, all))
          .containsExactly(IntStream.range(TWOS, TWOS + replays).toArray());
    }
  }

  @Test
  void anUpdateChangesTheBuffersAndTheGrid() {
    DeviceBuffer first = upload(stream, 0);
    try (DeviceBuffer second = upload(stream, new int[600]);
        DeviceBuffer scratch = stream.allocate(4)) {
      Launch add = kernel("add").prepare(ONE, first, 1, 1);
      try (Recording recording =
          device.record(
              recorder -> {
                recorder.fill(scratch, (byte) 0);
                recorder.launch(add);
              })) {
        stream.replay(recording);
        recording.update(add.setBuffer(0, second).setInt(2, 600).setGrid(Grid.covering(600)));
        assertThat(ints(stream, first)).containsExactly(1);
        first.close();
        stream.replay(recording);
        recording.update(add.setGrid(Grid.covering(0)));
        stream.replay(recording);
        recording.update(add.setGrid(Grid.covering(600)));
        stream.replay(recording);
        assertThat(ints(stream, second)).containsOnly(2);
        assertThatIllegalArgumentException()
            .isThrownBy(() -> recording.update(kernel("add").prepare(ONE, second, 1, 1)))
            .withMessageContaining("not in the recording");
      }
    }
  }

  @Test
  void aDeclaredBufferCannotCloseUnderALaunchOrARecording() {
    DeviceBuffer behindTable = stream.allocate(4);
    Launch launch = kernel("nothing").prepare(ONE).uses(behindTable.slice(0, 4));
    try (Recording launched = device.record(recorder -> recorder.launch(launch));
        Recording called =
            device.record(
                recorder ->
                    recorder.call(
                        on -> io.check(Native.fill(io, on, behindTable.handle(), 4, 0), "fill"),
                        behindTable))) {
      List<Runnable> users =
          List.of(
              () -> stream.launch(launch),
              () -> stream.replay(launched),
              () -> stream.replay(called));
      users.forEach(Runnable::run);
      behindTable.close();
      for (Runnable user : users) {
        assertThatIllegalStateException()
            .isThrownBy(user::run)
            .withMessageContaining("buffer is closed");
      }
      stream.launch(launch.uses());
    }
  }

  @Test
  void aRecordedCallThatThrowsCanBeReplayedAgain() {
    AtomicBoolean fails = new AtomicBoolean(true);
    try (DeviceBuffer value = upload(stream, 0);
        Recording recording =
            device.record(
                recorder ->
                    recorder.call(
                        on -> {
                          Validate.validState(!fails.getAndSet(false), "theirs");
                          io.check(Native.fill(io, on, value.handle(), 4, 2), "fill");
                        },
                        value))) {
      assertThatIllegalStateException()
          .isThrownBy(() -> stream.replay(recording))
          .withMessage("theirs");
      stream.replay(recording);
      assertThat(ints(stream, value)).containsExactly(TWOS);
    }
  }
}
