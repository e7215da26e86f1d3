package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gamboa.Threads;
import dev.gamboa.device.ArraySection;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ThreadUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work on different streams that touches the same bytes runs in the program's order. */
class OrderingTest extends KernelContract {
  private static final Grid ONE = Grid.exactly(1);
  private static final Source MIX =
      Source.portable(
          """
          kernel void blend(global const int *from, global int *to, int n) {
            for (int i = 0; i < n; i++) to[i] = 3 * to[i] + from[i];
          }
          """);

  @Test
  void anUploadIsSeenOnAnotherStream() {
    try (DeviceStream reader = device.newStream();
        DeviceBuffer x = upload(stream, 42)) {
      assertThat(ints(reader, x)).containsExactly(42);
    }
  }

  @Test
  void threeStreamsMakeAPipelineWithNoEvent() {
    try (DeviceStream run = device.newStream();
        DeviceStream down = device.newStream();
        DeviceBuffer x = stream.allocate(4)) {
      for (int chunk = 1; chunk <= 4; chunk++) {
        stream.copy(MemorySegment.ofArray(new int[] {chunk}), x);
        run.launch(kernel("add"), ONE, x, 10, 1);
        assertThat(ints(down, x)).containsExactly(chunk + 10);
      }
    }
  }

  @Test
  void aWaitForTheLastStreamGivesTheHostItsSharedMemory() {
    try (DeviceStream second = device.newStream();
        SharedBuffer x = device.allocateShared(4)) {
      stream.launch(kernel("add"), ONE, x, 1, 1);
      second.launch(kernel("add"), ONE, x, 2, 1);
      second.synchronize();
      assertThat(x.segment().get(JAVA_INT, 0)).isEqualTo(3);
    }
  }

  @Test
  void aDownloadGivesTheHostItsSharedMemory() {
    try (SharedBuffer x = device.allocateShared(4);
        DeviceArray<int[]> other = stream.upload(new int[1])) {
      stream.launch(kernel("add"), ONE, x, 1, 1);
      var _ = stream.download(other);
      assertThat(x.segment().get(JAVA_INT, 0)).isEqualTo(1);
      stream.launch(kernel("add"), ONE, x, 1, 1);
      var _ = Threads.join(stream.downloadAsync(other));
      assertThat(x.segment().get(JAVA_INT, 0)).isEqualTo(2);
    }
  }

  @Test
  void aCopyOfASharedBuffersSegmentTakesItsTurn() {
    try (DeviceStream other = device.newStream();
        SharedBuffer shared = device.allocateShared(4);
        DeviceBuffer x = stream.allocate(4)) {
      stream.launch(kernel("add"), ONE, shared, 5, 1);
      stream.copy(shared.segment(), x);
      other.launch(kernel("add"), ONE, shared, 100, 1);
      stream.copy(x, shared.segment());
      other.synchronize();
      assertThat(shared.segment().get(JAVA_INT, 0)).isEqualTo(5);
    }
  }

  @Test
  void aProgramsVariableIsOrderedWithItsLaunches() {
    assumeFalse(device.runtimes().contains(ForeignRuntime.OPENCL), "It has no variables");
    Source source = Source.cuda("__device__ int total; __global__ void count() { total += 7; }");
    try (DeviceStream other = device.newStream();
        Program program = device.compile(source)) {
      Launch count = program.kernel("count").prepare(ONE);
      other.launch(count);
      assertThat(ints(stream, program.global("total"))).containsExactly(7);
      stream.fillInt(program.global("total"), 10);
      other.launch(count);
      assertThat(ints(stream, program.global("total"))).containsExactly(17);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void borrowedMemoryIsUsedAfterItsOwnersWork(boolean view) {
    try (Interop io = Interop.of(stream);
        DeviceStream other = device.newStream();
        DeviceBuffer theirs = stream.allocate(4)) {
      MemorySegment handle = io.getPtr(Property.TARGETSYNC);
      io.run(() -> io.check(Native.fill(io, handle, theirs.handle(), 4, 1), "fill"));
      try (DeviceBuffer ours =
          view ? stream.view(theirs.handle(), 4) : stream.borrow(theirs.handle(), 4)) {
        assertThat(ints(other, ours)).containsExactly(0x01010101);
      }
    }
  }

  @Test
  void anAnnouncementOutlastsTheStreamsOwnWork() {
    try (Interop io = Interop.of(stream);
        DeviceStream other = device.newStream();
        DeviceBuffer x = stream.allocate(4)) {
      x.usedOn(stream);
      stream.fillInt(x, 0);
      assertThat(ints(stream, x)).containsExactly(0);
      io.run(() -> Native.fill(io, x, 1));
      assertThat(ints(other, x)).containsExactly(0x01010101);
    }
  }

  @Test
  void anAnnouncementOutlastsAnotherStreamsUseOfOtherBytes() {
    int half = Math.max(device.info().sliceAlignment(), 4);
    try (Interop io = Interop.of(stream);
        DeviceStream other = device.newStream();
        DeviceBuffer both = stream.allocate(2L * half)) {
      List<DeviceBuffer> parts = List.of(both.slice(0, 4), both.slice(half, 4));
      stream.fillInt(both, 0);
      parts.forEach(part -> part.usedOn(stream));
      for (DeviceBuffer part : parts) {
        io.run(() -> Native.fill(io, part, 1));
        assertThat(ints(other, part)).containsExactly(0x01010101);
      }
    }
  }

  @Test
  void aBorrowOfOurOwnMemoryIsTheSameBytes() {
    try (DeviceStream other = device.newStream();
        DeviceBuffer x = upload(stream, 1);
        DeviceBuffer alias = other.borrow(x.handle(), 4)) {
      other.launch(kernel("add"), ONE, alias, 1, 1);
      stream.launch(kernel("add"), ONE, x, 1, 1);
      assertThat(ints(other, other.view(x.handle(), 4))).containsExactly(3);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBorrowOfAFreshBufferFollowsItsBlocksLastOwner(boolean view) {
    try (DeviceStream earlier = device.newStream();
        DeviceStream borrower = device.newStream()) {
      try (DeviceBuffer old = stream.allocate(4)) {
        earlier.fillInt(old, 9);
      }
      try (DeviceBuffer fresh = stream.allocate(4);
          DeviceBuffer alias =
              view ? borrower.view(fresh.handle(), 4) : borrower.borrow(fresh.handle(), 4)) {
        borrower.fillInt(alias, 1);
        borrower.synchronize();
        assertThat(ints(stream, fresh)).containsExactly(1);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("threads")
  void threadsThatRaceForABufferLoseNoUpdate(boolean virtual) {
    Kernel add = kernel("add");
    try (DeviceBuffer counter = upload(stream, 0)) {
      Runnable count =
          () -> {
            try (DeviceStream own = device.newStream()) {
              for (int i = 0; i < 100; i++) {
                own.launch(add, ONE, counter, 1, 1);
                if (i % 25 == 0) {
                  assertThat(ints(own, counter)[0]).isGreaterThan(i);
                }
              }
            }
          };
      Stream.generate(() -> Threads.start(virtual, count)).limit(3).toList().forEach(Threads::join);
      assertThat(ints(stream, counter)).containsExactly(300);
    }
  }

  @Test
  @Tag("threads")
  void workOnAnotherThreadFollowsACallThatHasBegun() {
    try (Interop io = Interop.of(stream);
        DeviceStream reader = device.newStream();
        DeviceBuffer x = upload(stream, 0)) {
      var read = new CompletableFuture<int[]>();
      io.run(
          () -> {
            var _ = Threads.start(false, () -> read.complete(ints(reader, x)));
            ThreadUtils.sleepQuietly(Duration.ofMillis(50));
            MemorySegment handle = io.getPtr(Property.TARGETSYNC);
            io.check(Native.fill(io, handle, x.handle(), 4, 1), "fill");
          },
          x);
      assertThat(Threads.join(read)).containsExactly(0x01010101);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void randomWorkOnOverlappingSlicesEqualsProgramOrder(boolean shared) {
    int unit = Math.max(device.info().sliceAlignment() / 4, 4);
    try (Program mix = device.compile(MIX);
        DeviceStream second = device.newStream();
        DeviceStream third = device.newStream();
        Interop io = Interop.of(third);
        DeviceBuffer buffer =
            shared ? device.allocateShared(4L * 12 * unit) : stream.allocate(4L * 12 * unit)) {
      Model model = new Model(buffer, unit, mix.kernel("blend"), io);
      List<DeviceStream> streams = List.of(stream, second, third);
      stream.fillInt(buffer, 0);
      for (int step = 0; step < 400; step++) {
        model.step(streams.get(model.random.nextInt(3)), step);
      }
      assertThat(ints(second, buffer)).isEqualTo(model.expected);
    }
  }

  /** Does each operation to a buffer and to an array. */
  private final class Model {
    final Random random = new Random(21);
    final int[] expected;
    private final DeviceBuffer buffer;
    private final int unit;
    private final Kernel mix;
    private final Interop io;
    private int from;
    private int to;
    private int count;

    Model(DeviceBuffer buffer, int unit, Kernel mix, Interop io) {
      this.expected = new int[(int) (buffer.byteSize() / 4)];
      this.buffer = buffer;
      this.unit = unit;
      this.mix = mix;
      this.io = io;
    }

    void step(DeviceStream on, int value) {
      int units = 1 + random.nextInt(3);
      count = units * unit;
      do {
        from = unit * random.nextInt(13 - units);
        to = unit * random.nextInt(13 - units);
      } while (Math.abs(from - to) < count);
      DeviceBuffer source = buffer.slice(4L * from, 4L * count);
      DeviceBuffer target = buffer.slice(4L * to, 4L * count);
      ArraySection line = ArraySection.of(JAVA_INT, count);
      switch (random.nextInt(12)) {
        case 0 -> filled(() -> on.fillInt(target, value), value);
        case 1 -> copied(() -> on.copy(source, target));
        case 2 -> copied(() -> on.copy(source, line, target, line));
        case 3 -> filled(() -> on.copy(MemorySegment.ofArray(repeated(value)), target), value);
        case 4 ->
            assertThat(ints(on, source))
                .isEqualTo(Arrays.copyOfRange(expected, from, from + count));
        case 5 -> mixed(() -> on.launch(mix, Grid.exactly(1), source, target, count));
        case 6 ->
            mixed(
                () ->
                    on.launch(
                        mix.prepare(Grid.exactly(1), source.unordered(), target.unordered(), count)
                            .uses(source.asReadOnly(), target)));
        case 7 -> mixed(() -> replay(on, source, target));
        case 8 -> filled(() -> io.run(() -> fillNatively(target, 1), target), 0x01010101);
        case 9 -> filled(() -> io.stream().call(_ -> fillNatively(target, 2), target), 0x02020202);
        case 10 -> {
          target.usedOn(io.stream());
          filled(() -> io.run(() -> fillNatively(target, 3)), 0x03030303);
        }
        default -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment host = arena.allocateFrom(JAVA_INT, repeated(value));
            filled(() -> on.copy(host, line, target, line), value);
          }
        }
      }
    }

    private void fillNatively(DeviceBuffer target, int value) {
      MemorySegment handle = io.getPtr(Property.TARGETSYNC);
      io.check(Native.fill(io, handle, target.handle(), target.byteSize(), value), "fill");
    }

    private void replay(DeviceStream on, DeviceBuffer source, DeviceBuffer target) {
      try (Recording recording =
          device.record(
              recorder -> {
                recorder.launch(mix, Grid.exactly(1), source, target, count);
                recorder.launch(mix, Grid.exactly(1), source, target, 0);
              })) {
        on.replay(recording);
      }
    }

    private int[] repeated(int value) {
      return IntStream.generate(() -> value).limit(count).toArray();
    }

    private void filled(Runnable work, int value) {
      work.run();
      Arrays.fill(expected, to, to + count, value);
    }

    private void copied(Runnable work) {
      work.run();
      System.arraycopy(expected, from, expected, to, count);
    }

    private void mixed(Runnable work) {
      work.run();
      for (int i = 0; i < count; i++) {
        expected[to + i] = 3 * expected[to + i] + expected[from + i];
      }
    }
  }
}
