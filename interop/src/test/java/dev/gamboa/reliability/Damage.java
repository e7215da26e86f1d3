package dev.gamboa.reliability;

import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** A cut, and some overwritten numbers, that can be done to any bytes. */
record Damage(double kept, List<Edit> edits) {
  record Edit(double place, long value, int width) {}

  static Arbitrary<Damage> any() {
    // Headers, metadata and tables are near a file's two ends.
    Arbitrary<Double> places =
        Arbitraries.oneOf(
            fractions(0, 1), fractions(0, 0.03), fractions(0, 0.3), fractions(0.7, 1));
    Arbitrary<Long> values =
        Arbitraries.oneOf(
            Arbitraries.of(
                0L, -1L, 1L << 31, (1L << 31) - 1, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE),
            Arbitraries.longs().between(0, 10_000),
            Arbitraries.longs());
    Arbitrary<Edit> edits =
        Combinators.combine(places, values, Arbitraries.of(1, 2, 4, 8)).as(Edit::new);
    return Combinators.combine(
            Arbitraries.oneOf(Arbitraries.just(1.0), Arbitraries.just(1.0), fractions(0, 1)),
            edits.list().ofMaxSize(6))
        .as(Damage::new);
  }

  private static Arbitrary<Double> fractions(double from, double to) {
    return Arbitraries.randomValue(random -> from + (to - from) * random.nextDouble());
  }

  byte[] doneTo(byte[] whole) {
    byte[] bytes = Arrays.copyOf(whole, (int) (kept * whole.length));
    for (Edit edit : edits) {
      int start = (int) (edit.place * bytes.length) / edit.width * edit.width;
      for (int i = 0; i < edit.width && start + i < bytes.length; i++) {
        bytes[start + i] = (byte) (edit.value >> (Byte.SIZE * i));
      }
    }
    return bytes;
  }
}
