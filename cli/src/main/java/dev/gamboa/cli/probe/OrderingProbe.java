package dev.gamboa.cli.probe;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Uses of one buffer from several streams, with no event. Each race runs again on {@code
 * unordered()} views, as a control: a right answer shows something only if that one is wrong.
 */
final class OrderingProbe {
  private static final int ROUNDS = 3;
  private static final int THREADS = 4;
  private static final int TICKS = 500;

  /** A fiftieth of the long kernel is 20 ms, far longer than it takes to queue the other use. */
  private static final int SHORTER = 50;

  private static final int OLD = 0x01010101;
  private static final int NEW = 0x02020202;

  private enum Race {
    READ_AFTER_WRITE("A kernel reads what a kernel writes"),
    READ_AFTER_UPLOAD("A kernel reads an upload"),
    DOWNLOAD_AFTER_WRITE("A download reads what a kernel writes"),
    WRITE_AFTER_READ("A fill overwrites what a kernel reads"),
    WRITE_AFTER_WRITE("A fill overwrites what a kernel writes"),
    THREADS_COUNT("Four threads add to one number");

    final String description;

    Race(String description) {
      this.description = description;
    }
  }

  private final DeviceStream first;
  private final DeviceStream second;
  private final Kernel copyLate;
  private final Kernel tick;
  private final long steps;

  private OrderingProbe(DeviceStream first, DeviceStream second, Program program, long steps) {
    this.first = first;
    this.second = second;
    this.copyLate = program.kernel("copy_late");
    this.tick = program.kernel("tick");
    this.steps = steps;
  }

  static void run(Device device) throws IOException {
    try (Program program = Kernels.compile(device);
        LongKernel measured = new LongKernel(device, program.kernel("spin"));
        DeviceStream first = device.newStream();
        DeviceStream second = device.newStream()) {
      new OrderingProbe(first, second, program, measured.steps() / SHORTER).runAll();
    }
  }

  private void runAll() {
    List<String> wrong = new ArrayList<>();
    long racesSeen = 0;
    for (Race race : Race.values()) {
      long ordered = wrongRounds(race, buffer -> buffer);
      long control = wrongRounds(race, DeviceBuffer::unordered);
      Findings.print(
          race.description, "%d of %d wrong; unordered, %d".formatted(ordered, ROUNDS, control));
      racesSeen += control;
      if (ordered > 0) {
        wrong.add(race.description);
      }
    }
    WrongResult.unless(wrong.isEmpty(), "out of order: " + String.join("; ", wrong));
    NotApplicable.when(racesSeen == 0, "the control never raced, so right answers show nothing");
  }

  private long wrongRounds(Race race, UnaryOperator<DeviceBuffer> view) {
    long wrong = 0;
    for (int round = 0; round < ROUNDS; round++) {
      try (DeviceBuffer fresh = cellOf(NEW);
          DeviceBuffer contested = cellOf(OLD);
          DeviceBuffer seen = cellOf(0)) {
        first.synchronize();
        wrong += isRight(race, fresh, view.apply(contested), seen) ? 0 : 1;
        first.synchronize();
        second.synchronize();
      }
    }
    return wrong;
  }

  private boolean isRight(
      Race race, DeviceBuffer fresh, DeviceBuffer contested, DeviceBuffer seen) {
    return switch (race) {
      case READ_AFTER_WRITE -> {
        copySlowly(fresh, contested);
        second.launch(copyLate, Kernels.ONE_ITEM, contested, seen, 0L, 0);
        yield settled(seen) == NEW;
      }
      case READ_AFTER_UPLOAD -> {
        copySlowly(fresh, fresh);
        first.copy(MemorySegment.ofArray(new int[] {NEW}), contested);
        second.launch(copyLate, Kernels.ONE_ITEM, contested, seen, 0L, 0);
        yield settled(seen) == NEW;
      }
      case DOWNLOAD_AFTER_WRITE -> {
        copySlowly(fresh, contested);
        yield read(second, contested) == NEW;
      }
      case WRITE_AFTER_READ -> {
        copySlowly(contested, seen);
        second.fill(contested, (byte) 0);
        yield settled(seen) == OLD;
      }
      case WRITE_AFTER_WRITE -> {
        copySlowly(fresh, contested);
        second.fill(contested, (byte) 0);
        yield settled(contested) == 0;
      }
      case THREADS_COUNT -> {
        tickFromThreads(contested);
        yield settled(contested) == OLD + THREADS * TICKS;
      }
    };
  }

  private void copySlowly(DeviceBuffer from, DeviceBuffer to) {
    first.launch(copyLate, Kernels.ONE_ITEM, from, to, steps, 0);
  }

  private void tickFromThreads(DeviceBuffer count) {
    Runnable ticks =
        () -> {
          try (DeviceStream own = first.device().newStream()) {
            for (int i = 0; i < TICKS; i++) {
              own.launch(tick, Kernels.ONE_ITEM, count);
            }
            own.synchronize();
          }
        };
    try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
      Stream.generate(() -> CompletableFuture.runAsync(ticks, threads))
          .limit(THREADS)
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  private DeviceBuffer cellOf(int value) {
    return first.allocateFrom(MemorySegment.ofArray(new int[] {value}));
  }

  /** The second stream first, which is the wrong order for a driver that starts work late. */
  private int settled(DeviceBuffer cell) {
    second.synchronize();
    first.synchronize();
    return read(first, cell);
  }

  private static int read(DeviceStream stream, DeviceBuffer cell) {
    int[] value = new int[1];
    stream.copy(cell, MemorySegment.ofArray(value));
    return value[0];
  }
}
