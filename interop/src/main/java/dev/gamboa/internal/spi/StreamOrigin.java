package dev.gamboa.internal.spi;

import java.util.function.Supplier;

/** Where a foreign stream lives. */
public sealed interface StreamOrigin {
  /** The handle does not tell, as with a default stream: the caller has to name the device. */
  record Untold(String what) implements StreamOrigin {}

  /** The device's primary context. */
  record Primary() implements StreamOrigin {}

  /**
   * Another context.
   *
   * @param identity equal for the same context, and for no other
   * @param opener wraps the context without taking it over
   */
  record Foreign(Object identity, Supplier<BackendContext> opener) implements StreamOrigin {}
}
