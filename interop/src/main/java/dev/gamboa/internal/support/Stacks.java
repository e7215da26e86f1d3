package dev.gamboa.internal.support;

/** For steps that a {@link StackOverflowError} must not interrupt. */
public final class Stacks {
  /** Frames that take more room together than those of any such step. */
  private static final int PROBE_FRAMES = 64;

  private Stacks() {}

  public static void overflowNowIfNearlyFull() {
    var _ = probe(PROBE_FRAMES, 1, 2, 3, 4, 5, 6, 7);
  }

  private static long probe(int frames, long a, long b, long c, long d, long e, long f, long g) {
    return frames == 0
        ? a
        : ((((((probe(frames - 1, b, c, d, e, f, g, a) * a) ^ b) * c) ^ d) * e) ^ f) * g;
  }
}
