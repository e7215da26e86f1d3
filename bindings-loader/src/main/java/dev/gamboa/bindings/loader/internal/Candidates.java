package dev.gamboa.bindings.loader.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The files that some search, or the ICD loader, may come to load and that may bring a C++ runtime
 * of their own. Linux only.
 */
final class Candidates {
  private final Host host;
  private final Set<Path> linkerPath = new LinkedHashSet<>();
  private final Map<String, List<Path>> expanded = new HashMap<>();
  private final Set<Path> files = new LinkedHashSet<>();

  private Candidates(Host host, Set<Path> linkerPath) {
    this.host = host;
    // What the distribution installs uses the system's runtime, so it need not be read.
    for (Path folder : linkerPath) {
      if (!LinkerPath.isPackaged(folder.toString())) {
        this.linkerPath.add(folder);
      }
    }
  }

  static Set<Path> all(Host host, Set<Path> linkerPath) {
    Candidates candidates = new Candidates(host, linkerPath);
    for (Catalog library : Catalog.values()) {
      candidates.addLibrary(library);
    }
    candidates.addOpenClDrivers();
    return candidates.files;
  }

  private void addLibrary(Catalog library) {
    Optional<String> named = host.property(library.overrideProperty());
    if (named.isEmpty()) {
      named = host.variable(library.overrideVariable());
    }
    if (named.isPresent()) {
      Optional<Path> file = Folders.parse(named.get());
      if (file.isPresent() && file.get().isAbsolute()) {
        files.add(file.get());
      }
    } else if (!library.isOfCudaToolkit()) { // Their C++ runtime is linked in.
      List<String> names = new ArrayList<>(library.names(host.os()));
      names.addAll(library.fallbackNames(host.os()));
      for (Path folder : folders(library)) {
        for (String name : names) {
          add(folder.resolve(name));
        }
      }
    }
  }

  private Set<Path> folders(Catalog library) {
    Set<Path> folders = new LinkedHashSet<>(linkerPath);
    for (String pattern : library.folders(host)) {
      List<Path> matches = expanded.get(pattern);
      if (matches == null) {
        matches = LinkerPath.isPackaged(pattern) ? List.of() : Folders.expand(pattern, host);
        expanded.put(pattern, matches);
      }
      folders.addAll(matches);
    }
    return folders;
  }

  /** Which ICD loader will be found is not known yet, so this takes what either would read. */
  private void addOpenClDrivers() {
    for (Icd driver : IcdLoader.ANY.drivers(host)) {
      Optional<Path> library = Folders.parse(driver.library());
      if (library.isEmpty() || driver.anyoneCouldHaveListedIt(host)) {
        continue;
      }
      if (driver.library().contains("/")) {
        add(library.get());
      } else {
        for (Path folder : linkerPath) {
          add(folder.resolve(library.get()));
        }
      }
    }
  }

  private void add(Path file) {
    if (file.toFile().isFile() && !Folders.isUnsafe(file.resolveSibling("."), host)) {
      files.add(file);
    }
  }
}
