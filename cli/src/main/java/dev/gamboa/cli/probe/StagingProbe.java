package dev.gamboa.cli.probe;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;

/**
 * The rates of finished copies, as one row for each kind of host memory. The kit runs this once for
 * each value of the sizes that staging has, which it sets with {@code gamboa.tune.*}.
 */
final class StagingProbe {
  private static final List<Integer> KIBIBYTES =
      List.of(64, 256, 1 << 10, 4 << 10, 16 << 10, 64 << 10);
  private static final int LARGEST = KIBIBYTES.getLast() << 10;

  private StagingProbe() {}

  static void run(Device device) {
    byte[] contents = Bytes.random(LARGEST, 1);
    try (Arena arena = Arena.ofShared();
        DeviceStream stream = device.newStream();
        SharedBuffer pinned = device.allocateShared(LARGEST);
        DeviceBuffer buffer = stream.allocate(LARGEST)) {
      Findings.print(
          "GB/s at KiB", KIBIBYTES.stream().map("%7d"::formatted).collect(Collectors.joining()));
      measure("heap  ", MemorySegment.ofArray(new byte[LARGEST]), stream, buffer, contents);
      measure("native", arena.allocate(LARGEST), stream, buffer, contents);
      print("Up   pinned", stream, bytes -> stream.copy(pinned.slice(0, bytes), buffer));
      print("Down pinned", stream, bytes -> stream.copy(buffer.slice(0, bytes), pinned));
    }
  }

  private static void measure(
      String kind, MemorySegment host, DeviceStream stream, DeviceBuffer buffer, byte[] contents) {
    MemorySegment expected = MemorySegment.ofArray(contents);
    host.copyFrom(expected);
    stream.fill(buffer, (byte) 0);
    print("Up   " + kind, stream, bytes -> stream.copy(host.asSlice(0, bytes), buffer));
    host.fill((byte) 0);
    print("Down " + kind, stream, bytes -> stream.copy(buffer.slice(0, bytes), host));
    long wrong = host.mismatch(expected);
    WrongResult.unless(
        wrong < 0,
        "after a round trip from " + kind.strip() + " memory, byte " + wrong + " is wrong");
  }

  private static void print(String what, DeviceStream stream, IntConsumer copy) {
    StringBuilder rates = new StringBuilder();
    for (int kibibytes : KIBIBYTES) {
      int bytes = kibibytes << 10;
      // Small copies are repeated until the JIT has compiled their path.
      Duration time =
          Findings.fastest(
              Math.max(4, LARGEST / bytes),
              () -> {
                copy.accept(bytes);
                stream.synchronize();
              });
      rates.append(String.format(Locale.ROOT, "%7.1f", (double) bytes / time.toNanos()));
    }
    Findings.print(what, rates);
  }
}
