package dev.gamboa.cli.probe;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;

/** Whether upload, kernel and download overlap on three streams that only the library orders. */
final class PipelineProbe {
  private static final int CHUNK = 4 * Bytes.MIB;
  private static final int CHUNKS = 16;
  private static final int SLOTS = 3;
  private static final int COUNT = CHUNK / Integer.BYTES;

  private static final int PER_ITEM = 16;
  private static final int MOST_ROUNDS = 1 << 16;

  private final Kernel scramble;
  private final SharedBuffer in;
  private final SharedBuffer out;
  private final DeviceBuffer slots;
  private int rounds = 1;

  private PipelineProbe(Kernel scramble, SharedBuffer in, SharedBuffer out, DeviceBuffer slots) {
    this.scramble = scramble;
    this.in = in;
    this.out = out;
    this.slots = slots;
  }

  static void run(Device device) throws IOException {
    try (Program program = Kernels.compile(device);
        DeviceStream up = device.newStream();
        DeviceStream compute = device.newStream();
        DeviceStream down = device.newStream();
        SharedBuffer in = device.allocateShared((long) CHUNK * CHUNKS);
        SharedBuffer out = device.allocateShared((long) CHUNK * CHUNKS);
        DeviceBuffer slots = up.allocate((long) CHUNK * SLOTS)) {
      in.segment().copyFrom(MemorySegment.ofArray(Bytes.random(CHUNK * CHUNKS, 1)));
      new PipelineProbe(program.kernel("scramble"), in, out, slots).compare(up, compute, down);
    }
  }

  private void compare(DeviceStream up, DeviceStream compute, DeviceStream down) {
    Duration uploads = time("Uploads alone", chunk -> upload(up, chunk), up);
    // Stages of one length have the most to gain.
    while (rounds < MOST_ROUNDS
        && time(chunk -> compute(compute, chunk), compute).multipliedBy(2).compareTo(uploads) < 0) {
      rounds *= 2;
    }
    Duration slowestStage =
        Collections.max(
            List.of(
                uploads,
                time("Kernels alone", chunk -> compute(compute, chunk), compute),
                time("Downloads alone", chunk -> download(down, chunk), down)));
    Duration serial = timeAll("One stream", up, up, up);
    Duration overlapped = timeAll("Three streams", up, compute, down);
    Findings.print(
        "Overlap",
        String.format(
            Locale.ROOT,
            "three streams take %.2f of one's time; perfect overlap would take %.2f",
            (double) overlapped.toNanos() / serial.toNanos(),
            (double) slowestStage.toNanos() / serial.toNanos()));
  }

  private Duration timeAll(String what, DeviceStream up, DeviceStream compute, DeviceStream down) {
    out.segment().fill((byte) 0);
    IntConsumer stages =
        chunk -> {
          upload(up, chunk);
          compute(compute, chunk);
          download(down, chunk);
        };
    Duration time = time(what, stages, down);
    up.synchronize();
    check(what);
    return time;
  }

  private static Duration time(String what, IntConsumer perChunk, DeviceStream last) {
    Duration time = time(perChunk, last);
    Findings.print(what, Findings.millis(time));
    return time;
  }

  private static Duration time(IntConsumer perChunk, DeviceStream last) {
    return Findings.fastest(
        2,
        () -> {
          for (int chunk = 0; chunk < CHUNKS; chunk++) {
            perChunk.accept(chunk);
          }
          last.synchronize();
        });
  }

  private void upload(DeviceStream stream, int chunk) {
    stream.copy(part(in, chunk), part(slots, chunk % SLOTS));
  }

  private void compute(DeviceStream stream, int chunk) {
    stream.launch(
        scramble, Grid.exactly(COUNT / PER_ITEM), part(slots, chunk % SLOTS), COUNT, rounds);
  }

  private void download(DeviceStream stream, int chunk) {
    stream.copy(part(slots, chunk % SLOTS), part(out, chunk));
  }

  private static DeviceBuffer part(DeviceBuffer whole, int index) {
    return whole.slice((long) index * CHUNK, CHUNK);
  }

  /** All of the kernel's rounds come to one multiplication and one addition. */
  private void check(String what) {
    int factor = 1;
    int term = 0;
    for (int round = 0; round < rounds; round++) {
      factor *= 0x2c1b3c6d;
      term = term * 0x2c1b3c6d + 1;
    }
    MemorySegment given = in.segment();
    MemorySegment got = out.segment();
    for (int i = 0; i < COUNT * CHUNKS; i++) {
      if (got.getAtIndex(JAVA_INT, i) != given.getAtIndex(JAVA_INT, i) * factor + term) {
        throw new WrongResult(
            "with " + what.toLowerCase(Locale.ROOT) + ", element " + i + " is wrong");
      }
    }
  }
}
