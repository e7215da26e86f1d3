package dev.gamboa.internal.order.uses;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RangesTest {
  private static final Progress STUCK = position -> position == 0;

  @Test
  void agreesWithAPositionForEachByte() {
    Random random = new Random(21);
    long[] bytes = new long[300];
    Ranges ranges = new Ranges();
    for (long position = 1; position < 5000; position++) {
      int start = random.nextInt(280);
      int end = start + 1 + random.nextInt(20);
      assertThat(ranges.latestIn(start, end))
          .isEqualTo(Arrays.stream(bytes, start, end).max().orElseThrow());
      long written = position % 7 == 0 ? 0 : position;
      ranges.put(start, end, written, STUCK);
      Arrays.fill(bytes, start, end, written);
    }
  }

  @Test
  void tooManyRangesAreJoinedButNoneIsForgotten() {
    Ranges ranges = new Ranges();
    for (long i = 1; i <= 100_000; i++) {
      ranges.put(10 * i, 10 * i + 5, i, STUCK);
    }
    for (long i = 1; i <= 100_000; i++) {
      assertThat(ranges.latestIn(10 * i, 10 * i + 1)).isGreaterThanOrEqualTo(i);
    }
    assertThat(ranges.latestIn(1_000_000 - 5, 1_000_000)).isZero();
  }
}
