package dev.gamboa.internal.order;

import dev.gamboa.internal.spi.BackendEvent;

/** A driver event that marks a position. The lock of its timeline's {@link Fences} guards it. */
public final class Fence {
  public final BackendEvent event;
  long position;

  /** The user asked for it, so its position is seen once it is reached. */
  boolean forUser;

  int holders;

  Fence(BackendEvent event) {
    this.event = event;
  }
}
