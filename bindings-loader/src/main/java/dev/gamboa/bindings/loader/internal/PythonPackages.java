package dev.gamboa.bindings.loader.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the folders that pip installs into, without starting Python. */
final class PythonPackages {
  private final Host host;
  private final boolean windows;
  private final Consumer<Path> skipped;

  /** {@code skipped} hears of each folder that is left out as unsafe. */
  PythonPackages(Host host, Consumer<Path> skipped) {
    this.host = host;
    this.windows = host.os() == Host.Os.WINDOWS;
    this.skipped = skipped;
  }

  /** The folders that match patterns below site-packages, the active environment's first. */
  List<Path> folders(List<String> patterns) {
    List<String> sites =
        windows
            ? List.of("Lib/site-packages", "site-packages")
            : List.of(
                "lib/python3*/site-packages",
                "lib/python3*/dist-packages",
                "lib64/python3*/site-packages");
    List<Path> found = new ArrayList<>();
    for (Path site : Folders.entries("PYTHONPATH", host)) {
      patterns.forEach(pattern -> found.addAll(below(site, pattern)));
    }
    for (Path prefix : prefixes()) {
      for (String site : sites) {
        patterns.forEach(pattern -> found.addAll(below(prefix, site + "/" + pattern)));
      }
    }
    return List.copyOf(found);
  }

  private List<Path> prefixes() {
    List<String> others =
        windows
            ? List.of(
                "$PYTHONUSERBASE/Python3*",
                "$APPDATA/Python/Python3*",
                "$LOCALAPPDATA/Programs/Python/Python3*",
                "$ProgramFiles/Python3*")
            : List.of(
                "$PYTHONUSERBASE",
                "$HOME/.local",
                "$HOME/.pyenv/versions/*",
                "/opt/*",
                "/usr/local",
                "/usr");
    return Stream.of(expand(List.of("$VIRTUAL_ENV", "$CONDA_PREFIX")), onPath(), expand(others))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private List<Path> expand(List<String> patterns) {
    return patterns.stream().flatMap(pattern -> Folders.expand(pattern, host).stream()).toList();
  }

  /** The environment of each Python on PATH, and the installation that it links to. */
  private List<Path> onPath() {
    List<Path> prefixes = new ArrayList<>();
    for (Path folder : Folders.entries("PATH", host)) {
      for (String name : windows ? List.of("python.exe") : List.of("python3", "python")) {
        Path python = folder.resolve(name);
        if (Files.exists(python) && !Folders.isUnsafe(folder, host)) {
          prefixes.add(prefixOf(python));
          prefixes.add(prefixOf(target(python)));
        }
      }
    }
    return prefixes;
  }

  private Path prefixOf(Path python) {
    Path folder = python.resolveSibling(".").normalize();
    return windows && !folder.endsWith("Scripts") ? folder : folder.resolve("..").normalize();
  }

  private static Path target(Path link) {
    try {
      return link.toRealPath();
    } catch (IOException gone) {
      return link;
    }
  }

  /** Whoever can write any folder on the way down can supply the rest, so all must be safe. */
  private List<Path> below(Path root, String pattern) {
    List<Path> safe = new ArrayList<>();
    for (Path folder : Folders.below(root, pattern)) {
      if (Stream.iterate(folder, f -> f != null, f -> f.equals(root) ? null : f.getParent())
          .anyMatch(f -> Folders.isUnsafe(f, host))) {
        skipped.accept(folder);
      } else {
        safe.add(folder);
      }
    }
    return safe;
  }
}
