package dev.gamboa.internal.spi;

import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;

/** Where a foreign stream lives. */
public sealed interface StreamOrigin {
  /** With NULL, CUDA's and HIP's default stream of the context that is current. */
  long LEGACY_STREAM = 1;

  /** The calling thread's own stream in that context. */
  long PER_THREAD_STREAM = 2;

  static boolean isDefaultStream(MemorySegment stream) {
    return stream.address() >= 0 && stream.address() <= PER_THREAD_STREAM;
  }

  /** The handle does not tell, as with an HSA queue: the caller has to name the device. */
  record Untold(String what) implements StreamOrigin {}

  /** The stream is of the current context, and none is current. */
  record Unbound() implements StreamOrigin {}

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
