package dev.gamboa.cli.probe;

/** Ends a probe that saw a promise broken. */
final class WrongResult extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongResult(String what) {
    super(what);
  }

  static void unless(boolean holds, String otherwise) {
    if (!holds) {
      throw new WrongResult(otherwise);
    }
  }
}
