package dev.gamboa.bindings.loader.internal;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * An OpenCL driver that an ICD loader is told to load.
 *
 * @param library exactly what the ICD loader passes to {@code dlopen}; empty if it has nothing
 * @param origin the {@code .icd} file or the variable that names it
 * @param file that file, if there is one
 */
record Icd(String library, String origin, @Nullable Path file) {
  boolean anyoneCouldHaveListedIt(Host host) {
    return file != null && Folders.isUnsafe(file.toAbsolutePath().resolveSibling("."), host);
  }
}
