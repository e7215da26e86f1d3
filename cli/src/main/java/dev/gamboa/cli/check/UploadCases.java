package dev.gamboa.cli.check;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** An upload that one stream has finished, read at once on another. */
final class UploadCases {
  /** Drivers choose their route by size, and keep the smallest uploads in the command itself. */
  private static final int[] SIZES = {1, 4, 64, 256, 257, 4096, 65_537, (2 << 20) + 4};

  /** A stale read is a race, which a small upload loses only now and then. */
  private static final int ROUNDS_IF_SMALL = 50;

  private static final int SMALL = 4096;

  private enum Order {
    SYNCHRONIZE("synchronize"),
    AWAIT("awaiting an event"),
    WAIT_FOR("waitFor");

    final String words;

    Order(String words) {
      this.words = words;
    }

    void impose(DeviceStream writer, DeviceStream reader) {
      switch (this) {
        case SYNCHRONIZE -> writer.synchronize();
        case AWAIT -> writer.recordEvent().await();
        case WAIT_FOR -> reader.waitFor(writer.recordEvent());
      }
    }
  }

  private final DeviceStream writer;
  private final DeviceStream reader;
  private byte stamp;

  private UploadCases(DeviceStream writer, DeviceStream reader) {
    this.writer = writer;
    this.reader = reader;
  }

  static void readElsewhere(Trial trial) {
    try (Arena arena = Arena.ofConfined();
        DeviceStream reader = trial.device.newStream()) {
      UploadCases uploads = new UploadCases(trial.stream, reader);
      for (int size : SIZES) {
        DeviceBuffer buffer = trial.buffer(new int[Math.ceilDiv(size, Integer.BYTES)]);
        MemorySegment heap = MemorySegment.ofArray(new byte[size]);
        for (MemorySegment source : List.of(heap, arena.allocate(size))) {
          for (Order order : Order.values()) {
            uploads.repeat(source, buffer.slice(0, size), order);
          }
        }
      }
    }
  }

  private void repeat(MemorySegment source, DeviceBuffer buffer, Order order) {
    int size = Math.toIntExact(source.byteSize());
    MemorySegment seen = MemorySegment.ofArray(new byte[size]);
    String otherwise =
        "after %s, another stream did not see an upload of %d %s bytes"
            .formatted(order.words, size, source.isNative() ? "native" : "heap");
    for (int round = size <= SMALL ? ROUNDS_IF_SMALL : 1; round > 0; round--) {
      writer.copy(source.fill(++stamp), buffer);
      order.impose(writer, reader);
      reader.copy(buffer, seen);
      Expect.that(seen.mismatch(source) < 0, otherwise);
    }
  }
}
