package dev.gamboa.cli.probe;

/** Ends a probe that has no meaning on this device, or would harm the machine. */
final class NotApplicable extends RuntimeException {
  private static final long serialVersionUID = 1;

  NotApplicable(String reason) {
    super(reason);
  }

  static void when(boolean holds, String reason) {
    if (holds) {
      throw new NotApplicable(reason);
    }
  }
}
