package dev.gamboa.internal.spi;

/** A sequence of operations that the driver can queue in one call. */
public interface BackendGraph {
  /** Queues the operations, under that stream's lock; returns false if it takes no graphs. */
  boolean launch(BackendStream stream);

  void release();
}
