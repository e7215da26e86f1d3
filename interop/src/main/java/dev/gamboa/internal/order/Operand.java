package dev.gamboa.internal.order;

/** Something that an operation works on, and that has to outlive it. */
public class Operand {
  /** For an operation that works on nothing. */
  static final Operand NONE = new Operand();

  protected Operand() {}

  /** Gets ready for operations on a timeline. Called before each, with no lock. */
  public void prepareFor(Timeline timeline) {}

  /** Checks that this is still open for the operation at a position. Called under the lock. */
  public void use(Timeline timeline, long position) {}

  /**
   * Puts off the release of this until {@link #letGo}, for work that is queued with no timeline's
   * lock. Throws if this is closed.
   */
  public void hold() {}

  public void letGo() {}

  /** Offers the timeline's stamp. While that stands, the same operation needs no new checks. */
  public void stamp(long stamp) {}

  /** Returns whether this has kept that stamp, and has not changed since. */
  public boolean hasStamp(long stamp) {
    return false;
  }
}
