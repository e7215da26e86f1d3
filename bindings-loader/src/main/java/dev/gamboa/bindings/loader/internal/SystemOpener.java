package dev.gamboa.bindings.loader.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;

/**
 * Loads through {@link SymbolLookup#libraryLookup}, which unlike {@link System#load} lets several
 * class loaders hold one library. It hides why a load failed, so a failure is repeated to find out.
 */
record SystemOpener(Host.Os os) implements Opener {
  private static final int CAPABILITY_MAJOR = 75;
  private static final int CAPABILITY_MINOR = 76;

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
  public CudaDriver cudaDriver(String location) {
    try (Arena arena = Arena.ofConfined()) {
      SymbolLookup driver = SymbolLookup.libraryLookup(location, arena);
      int oldest = 0;
      // A driver that nobody has started counts no cards.
      for (int i = DynamicLinker.stored(driver, "cuDeviceGetCount", 0, 0) - 1; i >= 0; i--) {
        int card = DynamicLinker.stored(driver, "cuDeviceGet", i, 0);
        int capability =
            10 * DynamicLinker.stored(driver, "cuDeviceGetAttribute", CAPABILITY_MAJOR, card)
                + DynamicLinker.stored(driver, "cuDeviceGetAttribute", CAPABILITY_MINOR, card);
        oldest = oldest == 0 ? capability : Math.min(oldest, capability);
      }
      return new CudaDriver(DynamicLinker.version(driver, "cuDriverGetVersion") / 1000, oldest);
    } catch (IllegalArgumentException absent) {
      return new CudaDriver(0, 0);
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
