package dev.gamboa.internal.order.uses;

/** A stream, as far as this package needs to know it. */
public interface Progress {
  /** Returns whether the work up to a position is known to be complete. It takes no lock. */
  boolean hasReached(long position);
}
