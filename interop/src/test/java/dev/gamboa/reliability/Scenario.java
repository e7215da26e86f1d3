package dev.gamboa.reliability;

import static dev.gamboa.reliability.Kernels.ONE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.Threads;
import dev.gamboa.contract.Data;
import dev.gamboa.device.ArraySection;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import dev.gamboa.device.StreamOption;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import dev.gamboa.offload.ContextSelector;
import dev.gamboa.offload.DataRegion;
import dev.gamboa.offload.LibraryCall;
import dev.gamboa.offload.Mapping;
import dev.gamboa.offload.Offload;
import dev.gamboa.offload.Variants;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Whole uses of the library, each of which checks its own results. */
enum Scenario {
  INIT {
    @Override
    void play(Attempt a) {
      Interop io = a.open(() -> Interop.init(a.device, InteropType.TARGETSYNC));
      assertThat(io.getPtr(Property.TARGETSYNC).address()).isNotZero();
      a.step(io::use);
    }
  },

  CALL {
    @Override
    void play(Attempt a) {
      Interop io = a.open(() -> Interop.init(a.device, InteropType.TARGETSYNC));
      DeviceStream stream = io.stream();
      DeviceBuffer value = holding(a, stream, 1);
      SharedBuffer shared = a.open(() -> a.device.allocateShared(4));
      a.step(() -> io.run(() -> stream.fill(value, (byte) 0), value, shared));
      assertHolds(a, stream, value, 0);
    }
  },

  CROSS_EVENTS {
    @Override
    void play(Attempt a) {
      DeviceStream producer = stream(a);
      DeviceBuffer value = holding(a, producer, 2);
      DeviceEvent pending = a.open(producer::recordEvent);
      DeviceEvent done = a.open(producer::recordEvent);
      Interop consumer = a.open(() -> Interop.init(a.device, InteropType.TARGETSYNC));
      a.step(() -> consumer.waitFor(pending.handle()));
      a.step(done::await);
      a.step(() -> consumer.waitFor(done.handle()));
      assertHolds(a, consumer.stream(), value, 2);
    }
  },

  UPDATE {
    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      DeviceBuffer value = a.open(() -> stream.allocate(4));
      Launch add = kernel(a).prepare(ONE, value, 1).uses(value);
      Recording recording =
          a.open(
              () ->
                  a.device.record(
                      recorder -> {
                        recorder.call(_ -> {});
                        recorder.fill(value, (byte) 0);
                        recorder.launch(add);
                      }));
      a.step(() -> stream.replay(recording));
      a.step(() -> recording.update(add.setInt(1, 8)));
      a.step(() -> stream.replay(recording));
      assertHolds(a, stream, value, 8);
    }
  },

  COPY_ON_A_SHARED_STREAM {
    @Override
    void play(Attempt a) {
      Interop io = a.open(() -> Interop.init(a.device, InteropType.TARGETSYNC));
      assertThat(io.getPtr(Property.TARGETSYNC).address()).isNotZero();
      DeviceBuffer buffer = a.open(() -> io.stream().allocate(NATIVE.byteSize()));
      MemorySegment host = NATIVE.fill((byte) 1);
      a.step(() -> io.stream().copy(host, buffer));
      a.step(() -> io.stream().copy(buffer, host.fill((byte) 0)));
      assertThat(host.get(JAVA_INT, 0)).isEqualTo(0x01010101);
      assertHolds(a, io.stream(), holding(a, io.stream(), 3), 3);
    }
  },

  SHARE_IN_AN_ARENA {
    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      for (int life = 0; life < 2; life++) {
        try (Arena arena = Arena.ofShared()) {
          SharedBuffer shared = a.get(() -> a.device.allocateShared(4, arena));
          assertThat(shared.segment().get(JAVA_INT, 0)).isZero();
          a.step(() -> stream.fill(shared, (byte) 1));
        }
        a.step(stream::synchronize);
      }
    }
  },

  ALLOCATE {
    @Override
    void play(Attempt a) {
      DeviceStream first = stream(a);
      DeviceStream second = stream(a);
      DeviceBuffer earlier = holding(a, first, 1);
      a.step(() -> second.fill(earlier, (byte) 9));
      a.step(earlier::close);
      DeviceBuffer reused = holding(a, first, 2);
      a.open(() -> second.allocate(3 << 20));
      a.step(second::synchronize);
      assertHolds(a, first, reused, 2);
    }
  },

  COPY {
    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      byte[] bytes = TWO_PIECES;
      DeviceBuffer source = a.open(() -> stream.allocate(bytes.length));
      DeviceBuffer target = a.open(() -> stream.allocate(bytes.length));
      a.step(() -> stream.copy(MemorySegment.ofArray(bytes), source));
      a.step(() -> stream.copy(source, target));
      byte[] result = new byte[bytes.length];
      a.step(() -> stream.copy(target, MemorySegment.ofArray(result)));
      Data.assertSame(result, bytes);
    }
  },

  COPY_THROUGH_THE_HOST {
    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      DeviceBuffer source = holding(a, stream, 5);
      DeviceBuffer target = holding(a, stream, 0);
      a.step(stream::synchronize);
      try (DeviceStream host = Devices.host().newStream()) {
        a.step(() -> host.copy(source, target));
        assertHolds(a, host, target, 5);
      }
    }
  },

  SHARE {
    @Override
    void play(Attempt a) {
      DeviceStream first = stream(a);
      DeviceStream second = stream(a);
      SharedBuffer shared = a.open(() -> a.device.allocateShared(4));
      SharedBuffer managed = a.open(() -> a.device.allocateManaged(4));
      // Never freed, since a lost context may never give up its registration.
      MemorySegment own = Arena.global().allocate(4096, 4096);
      SharedBuffer registered = a.open(() -> a.device.register(own));
      shared.segment().set(JAVA_INT, 0, 7);
      a.step(() -> first.copy(shared, managed));
      DeviceEvent copied = a.open(first::recordEvent);
      a.step(() -> second.waitFor(copied));
      a.step(() -> second.copy(managed, registered));
      a.step(second::synchronize);
      assertThat(managed.segment().get(JAVA_INT, 0)).isEqualTo(7);
      assertThat(own.get(JAVA_INT, 0)).isEqualTo(7);
      a.step(() -> first.fill(registered, (byte) 0));
    }
  },

  COPY_SECTIONS {
    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      ArraySection column = ArraySection.of(JAVA_INT, 2, 2).from(0, 1).size(2, 1);
      DeviceBuffer matrix = a.open(() -> stream.allocate(16));
      int[] result = new int[4];
      a.step(
          () -> stream.copy(MemorySegment.ofArray(new int[] {1, 2, 3, 4}), column, matrix, column));
      a.step(stream::synchronize);
      try (DeviceStream host = Devices.host().newStream()) {
        a.step(() -> host.copy(matrix, column, MemorySegment.ofArray(result), column));
      }
      assertThat(result).containsExactly(0, 2, 0, 4);
    }
  },

  MAP {
    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      Offload offload = Offload.on(stream);
      int[] input = {8};
      int[] output = {0};
      MemorySegment in = MemorySegment.ofArray(input);
      MemorySegment out = MemorySegment.ofArray(output);
      DataRegion region = a.open(() -> offload.data(Mapping.to(in), Mapping.toFrom(out)));
      input[0] = 9;
      a.step(() -> offload.updateTo(in));
      a.step(() -> stream.copy(offload.mapped(in), offload.mapped(out)));
      a.step(
          () -> {
            assertThat(output).containsExactly(0);
            region.close();
          });
      assertThat(output).containsExactly(9);
      assertThat(offload.isPresent(in) || offload.isPresent(out)).isFalse();
    }
  },

  DISPATCH {
    @Override
    void play(Attempt a) {
      Offload offload = Offload.on(stream(a));
      LibraryCall ones = (arguments, io) -> io.stream().fill(arguments.buffer(0), (byte) 1);
      Variants function =
          a.open(
              () ->
                  Variants.builder("base", _ -> {})
                      .library("ones", ContextSelector.any(), ones)
                      .build());
      byte[] values = {0};
      MemorySegment host = MemorySegment.ofArray(values);
      a.step(
          () -> {
            assertThat(values).containsExactly(0);
            offload.dispatch(function, host);
          });
      assertThat(values).containsExactly(1);
      assertThat(offload.isPresent(host)).isFalse();
    }
  },

  COMPILE {
    @Override
    void play(Attempt a) {
      stream(a);
      Program program = a.open(() -> a.device.compile(Kernels.ADD));
      assertThat(a.get(program::binary).byteSize()).isPositive();
    }
  },

  INSPECT {
    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      // Two builds for each failed call take PoCL too long for every run.
      if (a.rig == Rig.OPENCL && Effort.of(0, 1) == 0) {
        assertThat(a.get(a.open(() -> Kernels.load(a.device))::kernelNames)).contains("add");
        return;
      }
      Source source =
          a.rig == Rig.OPENCL
              ? Source.openCl("typedef float real; kernel void k(real x) {}")
              : Source.cuda("__device__ int count = 5; __global__ void k(float x) { count += x; }");
      Program program = a.open(() -> a.device.compile(source));
      assertThat(a.get(program::kernelNames)).containsExactly("k");
      Kernel kernel = a.get(() -> program.kernel("k"));
      assertThat(a.get(() -> kernel.suggestedGroupSize(0))).isPositive();
      if (a.rig == Rig.CUDA || a.rig == Rig.HIP) {
        assertThat(a.get(() -> kernel.groupsPerUnit(64, 0))).isPositive();
      }
      if (a.rig != Rig.OPENCL) {
        assertHolds(a, stream, a.get(() -> program.global("count")), 5);
      }
    }
  },

  LAUNCH {
    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      Kernel add = kernel(a);
      int offset = Math.max(4, a.device.info().sliceAlignment());
      DeviceBuffer whole = a.open(() -> stream.allocate(offset + 4));
      DeviceBuffer value = whole.slice(offset, 4);
      a.step(() -> stream.fill(value, (byte) 0));
      a.step(() -> stream.launch(add, ONE, value, 3));
      assertHolds(a, stream, value, 3);
    }
  },

  TYPED {
    interface Bound {
      void add(Operations on, Grid grid, DeviceArray<int[]> values, int amount);
    }

    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      Program program = a.open(() -> Kernels.load(a.device));
      Bound kernels = a.get(() -> program.bind(Bound.class));
      DeviceScope scope = a.open(stream::scope);
      DeviceArray<int[]> first = a.get(() -> scope.upload(new int[] {1}));
      DeviceArray<int[]> second = a.get(() -> scope.allocate(JAVA_INT, 1));
      a.step(() -> stream.upload(new int[] {2}, second));
      a.step(() -> kernels.add(stream, ONE, first, 3));
      assertThat(a.get(() -> stream.download(first))).containsExactly(4);
      assertThat(a.get(() -> stream.download(second))).containsExactly(2);
    }
  },

  DOWNLOAD_LATER {
    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      DeviceArray<int[]> small = holding(a, stream, 6).as(int[].class);
      DeviceArray<byte[]> large = a.open(() -> stream.upload(TWO_PIECES));
      assertThat(a.get(() -> Threads.join(stream.downloadAsync(small)))).containsExactly(6);
      Data.assertSame(a.get(() -> Threads.join(stream.downloadAsync(large))), TWO_PIECES);
    }
  },

  LAUNCH_JOINTLY {
    @Override
    void play(Attempt a) {
      DeviceStream stream =
          a.rig == Rig.OPENCL
              ? stream(a)
              : a.open(() -> a.device.newStream(StreamOption.HIGH_PRIORITY));
      if (a.rig != Rig.OPENCL) {
        assertThat(a.get(a.device::freeMemoryBytes)).isPositive();
      }
      DeviceBuffer value = a.open(() -> stream.allocateFrom(MemorySegment.ofArray(new int[1])));
      a.step(() -> stream.fillInt(value, 0x0102));
      List<Grid> grids =
          switch (a.rig) {
            case CUDA -> List.of(ONE.cooperative(), ONE.cluster(1, 1, 1));
            case HIP -> List.of(ONE.cooperative());
            case HSA, OPENCL -> List.of();
          };
      if (!grids.isEmpty()) {
        Kernel add = kernel(a);
        grids.forEach(grid -> a.step(() -> stream.launch(add, grid, value, 1)));
      }
      assertHolds(a, stream, value, 0x0102 + grids.size());
    }
  },

  WAIT {
    @Override
    void play(Attempt a) {
      DeviceStream stream = a.open(() -> a.device.newStream(StreamOption.TIMING));
      DeviceEvent start = a.open(stream::recordEvent);
      holding(a, stream, 1);
      DeviceEvent end = a.open(stream::recordEvent);
      a.step(() -> Threads.join(end.toFuture()));
      assertThat(a.get(() -> end.elapsedSince(start))).isGreaterThanOrEqualTo(Duration.ZERO);
    }
  },

  EXCHANGE {
    @Override
    void play(Attempt a) {
      DeviceStream producer = stream(a);
      DeviceStream consumer = stream(a);
      DeviceBuffer value = holding(a, producer, 7);
      DeviceBuffer bitmap = holding(a, producer, 1);
      assertHolds(a, consumer, Exchanges.column(a, producer, consumer, value, bitmap).values(), 7);
      assertHolds(a, consumer, Exchanges.legacyTensor(a, consumer, value).buffer(), 7);
      Exchanges.cpuColumn(a, consumer);
    }
  },

  ADOPT {
    @Override
    void play(Attempt a) {
      DeviceStream stream =
          a.open(() -> Interop.adopt(a.device, a.rig.runtime, a.foreign.handle())).stream();
      DeviceBuffer owned = holding(a, stream, 4);
      AtomicInteger releases = new AtomicInteger();
      DeviceBuffer borrowed =
          a.open(() -> stream.borrow(owned.handle(), 4, releases::incrementAndGet));
      SharedBuffer result = a.open(() -> stream.device().allocateShared(4));
      a.step(() -> borrowed.usedOn(stream));
      a.step(() -> stream.copy(borrowed, result));
      a.step(borrowed::close);
      assertThat(releases).hasValue(1);
      assertHolds(a, stream, result, 4);
    }
  },

  DETACH {
    @Override
    void play(Attempt a) {
      Supplier<Interop> adopt = () -> Interop.adopt(a.device, a.rig.runtime, a.foreign.handle());
      // Not opened as itself: the next adoption may fail before it knows whose loss that is.
      Interop first = a.get(adopt);
      var _ = a.<AutoCloseable>open(() -> () -> first.close());
      DeviceStream early = first.stream();
      DeviceBuffer owned = holding(a, early, 4);
      DeviceBuffer theirs = a.get(() -> early.view(owned.handle(), 4));
      a.step(() -> early.fillInt(theirs, 5));
      a.step(first::detach);
      Interop second = a.open(adopt);
      assertHolds(a, second.stream(), owned, 5);
      a.step(second::detach);
    }
  },

  REPLAY {
    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      Kernel add = kernel(a);
      DeviceBuffer value = a.open(() -> stream.allocate(4));
      Recording recording =
          a.open(
              () ->
                  a.device.record(
                      recorder -> {
                        recorder.fill(value, (byte) 0);
                        recorder.launch(add, ONE, value, 6);
                      }));
      a.step(() -> stream.replay(recording));
      assertHolds(a, stream, value, 6);
    }
  },

  /** Leaves queued work under everything, for the closes at the end. */
  CLOSE {
    @Override
    void play(Attempt a) {
      DeviceStream stream = stream(a);
      Kernel add = kernel(a);
      SharedBuffer shared = a.open(() -> a.device.allocateShared(4));
      DeviceBuffer pooled = holding(a, stream, 1);
      a.step(() -> stream.launch(add, ONE, shared, 1));
      a.step(() -> stream.launch(add, ONE, pooled, 1));
    }
  };

  /** Of a size and a scope that go straight to the driver. */
  private static final MemorySegment NATIVE = Arena.global().allocate(32 << 10);

  /** A little more than one piece of staging memory. */
  private static final byte[] TWO_PIECES = Data.randomBytes((2 << 20) + 100);

  abstract void play(Attempt a);

  private static DeviceStream stream(Attempt a) {
    return a.open(a.device::newStream);
  }

  private static Kernel kernel(Attempt a) {
    Program program = a.open(() -> Kernels.load(a.device));
    return a.get(() -> program.kernel("add"));
  }

  private static DeviceBuffer holding(Attempt a, DeviceStream stream, int value) {
    DeviceBuffer buffer = a.open(() -> stream.allocate(4));
    a.step(() -> stream.copy(MemorySegment.ofArray(new int[] {value}), buffer));
    return buffer;
  }

  private static void assertHolds(Attempt a, DeviceStream stream, DeviceBuffer buffer, int value) {
    assertThat(a.get(() -> Data.ints(stream, buffer))).containsExactly(value);
  }
}
