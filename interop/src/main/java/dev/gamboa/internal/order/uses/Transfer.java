package dev.gamboa.internal.order.uses;

/**
 * An operation that blocks in the driver, and so has no position and holds no lock. A stream reuses
 * its own, one for each thread that is in such an operation.
 */
public final class Transfer {
  final Footprint footprint = new Footprint();
  final Progress stream;

  /** Which use of this is in progress, or 0. It is ended by a store, which a full stack allows. */
  public volatile long run;

  /** It may be in the list that other streams read, and so is rewritten only under that lock. */
  boolean listed;

  Transfer(Progress stream) {
    this.stream = stream;
  }
}
