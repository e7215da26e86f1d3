package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.exchange.DataType;
import dev.gamboa.exchange.DlPack;
import dev.gamboa.exchange.Tensor;
import dev.gamboa.interop.Interop;
import dev.gamboa.offload.Mapping;
import dev.gamboa.offload.Offload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** A seeded mix of operations on two streams, with a model of what each buffer must hold. */
final class Workload implements AutoCloseable {
  private static final int SLOTS = 24;
  private static final int SLICE_BYTES = 512;

  /** How many operations the caller gets ahead of the device, at most. */
  private static final int LEAD = 250;

  private final SplittableRandom random = new SplittableRandom(20);
  private final DeviceStream[] streams;
  private final Kernel add;
  private final boolean waits;
  private final DeviceBuffer[] buffers = new DeviceBuffer[SLOTS];
  private final int[] expected = new int[SLOTS];

  /** The stream that last used each buffer. */
  private final int[] owners = new int[SLOTS];

  /**
   * @param waits whether it ever synchronises or reads a result
   */
  Workload(DeviceStream first, DeviceStream second, Kernel add, boolean waits) {
    this.streams = new DeviceStream[] {first, second};
    this.add = add;
    this.waits = waits;
    for (int slot = 0; slot < SLOTS; slot++) {
      replace(slot);
    }
  }

  void run(int operations) {
    for (int i = 0; i < operations; i++) {
      if (i % LEAD == 0) {
        Rig.catchUp(streams);
      }
      int slot = random.nextInt(SLOTS);
      DeviceStream stream = streams[owners[slot]];
      switch (random.nextInt(waits ? 16 : 13)) {
        case 0, 1, 2 -> replace(slot);
        case 3, 4, 5 -> launch(slot);
        case 6, 7 -> upload(slot);
        case 8, 9 -> copy(random.nextInt(SLOTS), slot);
        case 10 -> moveTo(slot, 1 - owners[slot]);
        case 11 -> stream.recordEvent().close();
        case 12 -> rarely(stream, slot);
        case 13 -> stream.synchronize();
        default -> check(slot);
      }
    }
  }

  private DeviceBuffer head(int slot) {
    return buffers[slot].slice(0, 4);
  }

  private void replace(int slot) {
    if (buffers[slot] != null) {
      buffers[slot].close();
    }
    owners[slot] = random.nextInt(2);
    DeviceStream stream = streams[owners[slot]];
    buffers[slot] = stream.allocate(4L << random.nextInt(13));
    stream.fill(head(slot), (byte) 0);
    expected[slot] = 0;
  }

  private void launch(int slot) {
    int amount = random.nextInt(100);
    streams[owners[slot]].launch(add, Kernels.ONE, buffers[slot], amount);
    long parts = buffers[slot].byteSize() / SLICE_BYTES;
    if (parts > 1) {
      long offset = SLICE_BYTES * random.nextLong(1, parts);
      DeviceBuffer slice = buffers[slot].slice(offset, 4L * random.nextInt(1, SLICE_BYTES / 4));
      streams[owners[slot]].launch(add, Kernels.ONE, slice, 0);
    }
    expected[slot] += amount;
  }

  private void upload(int slot) {
    expected[slot] = random.nextInt(1000);
    streams[owners[slot]].copy(MemorySegment.ofArray(new int[] {expected[slot]}), buffers[slot]);
  }

  private void copy(int from, int to) {
    if (from != to) {
      moveTo(from, owners[to]);
      streams[owners[to]].copy(head(from), buffers[to]);
      expected[to] = expected[from];
    }
  }

  private void moveTo(int slot, int owner) {
    if (owners[slot] != owner) {
      try (DeviceEvent done = streams[owners[slot]].recordEvent()) {
        streams[owner].waitFor(done);
      }
      owners[slot] = owner;
    }
  }

  /** The operations that make and destroy the driver's objects. */
  private void rarely(DeviceStream stream, int slot) {
    switch (random.nextInt(waits ? 0 : 3, 40)) {
      // These three wait.
      case 0 -> giveBackBorrowed(stream, slot);
      case 1 -> {
        try (DeviceStream brief = stream.device().newStream();
            DeviceBuffer buffer = brief.allocate(64)) {
          brief.fill(buffer, (byte) 1);
        }
      }
      case 2 -> Offload.on(stream).data(Mapping.to(MemorySegment.ofArray(new int[4]))).close();
      case 4 -> {
        try (SharedBuffer shared = stream.device().allocateShared(4)) {
          stream.copy(head(slot), shared);
        }
      }
      case 5 -> {
        var _ = stream.recordEvent().toFuture();
      }
      case 3 -> {
        try (Recording twice =
            stream
                .device()
                .record(
                    recorder -> {
                      recorder.launch(add, Kernels.ONE, buffers[slot], 1);
                      recorder.launch(add, Kernels.ONE, buffers[slot], 2);
                    })) {
          stream.replay(twice);
          expected[slot] += 3;
        }
      }
      case 6 -> {
        var _ = stream.downloadAsync(head(slot).as(int[].class));
      }
      default -> launch(slot);
    }
  }

  /** Each of these closes waits. */
  private void giveBackBorrowed(DeviceStream stream, int slot) {
    try (Arena arena = Arena.ofConfined();
        SharedBuffer registered = stream.device().register(arena.allocate(4));
        Tensor tensor =
            DlPack.importTensor(
                stream, DlPack.exportTensor(Tensor.of(head(slot), DataType.INT32, 1)))) {
      stream.copy(tensor.buffer(), registered);
    }
    try (DeviceStream owner = stream.device().newStream();
        Interop adopted =
            Interop.adopt(
                stream.device(), stream.device().runtimes().getFirst(), Rig.handleOf(owner))) {
      adopted.stream().recordEvent().await();
    }
  }

  private void check(int slot) {
    int[] value = new int[1];
    streams[owners[slot]].copy(head(slot), MemorySegment.ofArray(value));
    assertThat(value[0]).isEqualTo(expected[slot]);
  }

  /** Checks every buffer's contents first. */
  @Override
  public void close() {
    for (int slot = 0; slot < SLOTS; slot++) {
      check(slot);
      buffers[slot].close();
    }
  }
}
