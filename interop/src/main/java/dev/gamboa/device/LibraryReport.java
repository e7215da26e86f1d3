package dev.gamboa.device;

import dev.gamboa.internal.spi.LibraryFacts;
import java.util.Optional;

/** The outcome of looking for one native library. Immutable. */
public sealed interface LibraryReport permits LibraryFacts {
  /** Returns its name in settings, such as {@code nvrtc} for {@code gamboa.nvrtc.library}. */
  String name();

  /** Returns the file that was loaded, if one was. */
  Optional<String> location();

  /** Returns what was tried and how to cure it, if no file was loaded. May span lines. */
  Optional<String> problem();
}
