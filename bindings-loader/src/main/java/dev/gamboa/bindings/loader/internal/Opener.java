package dev.gamboa.bindings.loader.internal;

import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;

/** The operating system's part in a search. */
interface Opener {

  record Opened(Path file, SymbolLookup symbols) {}

  /** Carries the system's own words for why a file did not load. */
  final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    Refusal(String reason) {
      super(reason);
    }

    /** The reason, without the name that the system puts before it. */
    String reason(String location) {
      String words = String.valueOf(getMessage());
      return words.startsWith(location + ": ") ? words.substring(location.length() + 2) : words;
    }
  }

  /** Loads an absolute path, or on Linux a bare name, for the life of the process. */
  Opened open(String location) throws Refusal;

  /** Whether the process has already loaded a library of this bare name. */
  boolean isResident(String name);

  /** The major version of CUDA that a loaded driver supports, or 0. Linux only. */
  int cudaDriverMajor();
}
