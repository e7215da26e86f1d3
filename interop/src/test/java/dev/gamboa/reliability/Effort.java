package dev.gamboa.reliability;

/** How much the tests try. {@code ./test.sh --long} asks for more. */
final class Effort {
  static final boolean LONG = Boolean.getBoolean("gamboa.test.long");

  private Effort() {}

  static int of(int usually, int whenLong) {
    return LONG ? whenLong : usually;
  }
}
