package dev.gamboa.cli.check;

import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceStream;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Streams that share bytes, with no event between them. */
final class OrderCases {
  /** Each half takes long enough to fill that a stream which ran ahead would be seen. */
  private static final int HALF = 1 << 18;

  private static final int OPERATIONS = 200;

  private OrderCases() {}

  static void withNoEvent(Trial trial) {
    int[] expected = new int[2 * HALF];
    DeviceArray<int[]> whole = trial.buffer(expected).as(int[].class);
    var random = new SplittableRandom(1);
    try (DeviceStream second = trial.device.newStream();
        DeviceStream third = trial.device.newStream()) {
      List<DeviceStream> streams = List.of(trial.stream, second, third);
      for (int i = 1; i <= OPERATIONS; i++) {
        DeviceStream stream = streams.get(random.nextInt(streams.size()));
        // Long and short operations take turns, so that a short one could overtake.
        int count = 1 + random.nextInt(i % 2 == 0 ? HALF : HALF / 64);
        int half = random.nextInt(2) * HALF;
        int to = half + random.nextInt(HALF - count + 1);
        int from = HALF - half + random.nextInt(HALF - count + 1);
        DeviceArray<int[]> target = whole.subarray(to, count);
        switch (random.nextInt(4)) {
          case 0 -> {
            stream.fillInt(target, i);
            Arrays.fill(expected, to, to + count, i);
          }
          case 1 -> {
            stream.copy(whole.subarray(from, count), target);
            System.arraycopy(expected, from, expected, to, count);
          }
          case 2 -> {
            int[] values = random.ints(count).toArray();
            stream.upload(values, target);
            System.arraycopy(values, 0, expected, to, count);
          }
          default ->
              Expect.ints(
                  "download " + i,
                  MemorySegment.ofArray(stream.download(target)),
                  Arrays.copyOfRange(expected, to, to + count));
        }
      }
      Expect.ints("the array", MemorySegment.ofArray(third.download(whole)), expected);
    }
  }
}
