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

  /**
   * What NVIDIA's driver tells; each is 0 if it does not.
   *
   * @param major the version of CUDA that it supports
   * @param oldestCard the lowest compute capability of its cards, such as 75
   */
  record CudaDriver(int major, int oldestCard) {}

  /** Asks the driver at a location, which on Linux is a name that the process has loaded. */
  CudaDriver cudaDriver(String location);
}
