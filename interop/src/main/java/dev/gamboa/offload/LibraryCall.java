package dev.gamboa.offload;

import dev.gamboa.interop.Interop;

/** A variant that calls a native library, on the calling thread and inside {@link Interop#run}. */
@FunctionalInterface
public interface LibraryCall {
  /**
   * Queues the library's work on the interop object's stream, without waiting for it.
   *
   * @param interop lent for the call, in the runtime that the variant's selector names
   */
  void call(Arguments arguments, Interop interop);
}
