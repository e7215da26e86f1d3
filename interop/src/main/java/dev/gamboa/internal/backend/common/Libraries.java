package dev.gamboa.internal.backend.common;

import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.spi.LibraryFacts;
import java.io.File;
import java.nio.file.Path;
import org.apache.commons.lang3.StringUtils;

/** Puts what the loader knows of a library into this library's terms. */
public final class Libraries {
  private Libraries() {}

  public static LibraryFacts facts(NativeLibrary library) {
    return new LibraryFacts(library.name(), library.file().map(Path::toString), library.failure());
  }

  /**
   * Makes sure that a library is loaded and has the functions that a backend cannot do without, so
   * that no later call can fail for want of one.
   *
   * @param symbols separated by white space
   */
  public static void require(ForeignRuntime runtime, NativeLibrary library, String symbols) {
    if (!library.isAvailable()) {
      throw new UnavailableException(runtime, library.failure().orElseThrow());
    }
    for (String symbol : StringUtils.split(symbols)) {
      if (!library.hasSymbol(symbol)) {
        throw new UnavailableException(
            runtime,
            library.file().orElseThrow() + " has no " + symbol + "; install a newer version");
      }
    }
  }

  /** Tells a loaded library from another build with the same version number. */
  public static String fingerprint(NativeLibrary library) {
    File file = library.file().orElseThrow().toFile();
    return file + " " + file.length() + " " + file.lastModified();
  }
}
