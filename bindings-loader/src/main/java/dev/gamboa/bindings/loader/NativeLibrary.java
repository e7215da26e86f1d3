package dev.gamboa.bindings.loader;

import dev.gamboa.bindings.loader.internal.LazyLibrary;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The vendor library behind a binding, as in {@code Cuda.library()}.
 *
 * <p>The first question other than {@link #name()}, or the first native call, searches for the
 * library and loads it. The outcome is final, and a loaded library stays until the process ends, so
 * there is nothing to close. No method throws because a library or a symbol is missing. All are
 * safe from any thread.
 */
public sealed interface NativeLibrary permits LazyLibrary {

  /** {@return the name used in settings, such as {@code cuda} in {@code gamboa.cuda.library}} */
  String name();

  /** {@return whether the library is loaded} That does not mean that it has a device. */
  boolean isAvailable();

  /** {@return the file that was loaded, or empty if the library is not available} */
  Optional<Path> file();

  /** {@return why the library is not available and what to do about it, or empty if it is} */
  Optional<String> failure();

  /** {@return each place that was tried, in order, with its outcome} The text is for people. */
  List<String> attempts();

  /**
   * {@return whether the library is available and exports the symbol} Each call looks it up again,
   * so keep the answer if it is needed on a hot path. A function that the library exports with
   * another ABI than the binding's does not count.
   *
   * @param symbol the exported name, such as {@code cuMemAlloc_v2}
   */
  boolean hasSymbol(String symbol);
}
