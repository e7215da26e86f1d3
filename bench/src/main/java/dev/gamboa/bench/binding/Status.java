package dev.gamboa.bench.binding;

/** The check that every contender makes of a driver's status. */
public final class Status {
  private Status() {}

  public static void check(int status) {
    if (status != 0) {
      throw new IllegalStateException("A driver call failed with status " + status);
    }
  }
}
