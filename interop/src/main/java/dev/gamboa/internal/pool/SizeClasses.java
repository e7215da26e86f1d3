package dev.gamboa.internal.pool;

/** Rounds sizes up by at most a sixteenth, so that a freed block fits the next request like it. */
public final class SizeClasses {
  /** The alignment that CUDA's and HIP's own allocators promise. */
  static final int GRANULE = 256;

  public static final long MAX_BYTES = 1L << 56;
  private static final int GRANULE_BITS = 8;
  private static final int STEP_BITS = 4;
  private static final int STEPS = 1 << STEP_BITS;

  private SizeClasses() {}

  static int of(long bytes) {
    long last = Math.max(bytes - 1, 0) >> GRANULE_BITS;
    int shift = Math.max(0, 63 - Long.numberOfLeadingZeros(last) - STEP_BITS);
    return shift * STEPS + (int) (last >> shift);
  }

  static long capacity(int sizeClass) {
    int shift = Math.max(0, sizeClass / STEPS - 1);
    return (sizeClass - shift * STEPS + 1L) << (shift + GRANULE_BITS);
  }

  static long roundUp(long bytes, long multiple) {
    return Math.ceilDiv(bytes, multiple) * multiple;
  }
}
