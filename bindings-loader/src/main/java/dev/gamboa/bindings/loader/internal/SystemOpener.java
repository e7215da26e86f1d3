package dev.gamboa.bindings.loader.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;

/**
 * Loads through {@link SymbolLookup#libraryLookup}, which unlike {@link System#load} lets several
 * class loaders hold one library. It hides why a load failed, so a failure is repeated to find out.
 */
record SystemOpener(Host.Os os) implements Opener {

  @Override
  public Opened open(String location) throws Refusal {
    SymbolLookup symbols;
    try {
      symbols = SymbolLookup.libraryLookup(location, Arena.global());
    } catch (IllegalArgumentException failed) {
      throw new Refusal(
          os == Host.Os.WINDOWS ? windowsFailure(location) : new DynamicLinker().failure(location));
    }
    Path file = Path.of(location);
    return new Opened(
        file.isAbsolute() ? file : new DynamicLinker().residentFile(location).orElse(file),
        symbols);
  }

  @Override
  public boolean isResident(String name) {
    return new DynamicLinker().residentFile(name).isPresent();
  }

  @Override
  public int cudaDriverMajor() {
    String driver = Catalog.CUDA.names(os).getFirst();
    if (!isResident(driver)) {
      return 0;
    }
    try (Arena arena = Arena.ofConfined()) {
      return DynamicLinker.version(SymbolLookup.libraryLookup(driver, arena), "cuDriverGetVersion")
          / 1000;
    }
  }

  private static String windowsFailure(String file) {
    try {
      System.load(file);
      return "failed once, then loaded";
    } catch (UnsatisfiedLinkError error) {
      return String.valueOf(error.getMessage());
    }
  }
}
