package dev.gamboa.bench.suite;

/** Sizes in bytes. */
public final class Sizes {
  public static final long KIB = 1 << 10;
  public static final long MIB = 1 << 20;

  private Sizes() {}

  public static String format(long bytes) {
    if (bytes >= MIB) {
      return bytes / MIB + " MiB";
    }
    return bytes >= KIB ? bytes / KIB + " KiB" : bytes + " B";
  }
}
