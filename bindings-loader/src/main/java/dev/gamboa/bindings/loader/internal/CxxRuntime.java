package dev.gamboa.bindings.loader.internal;

import dev.gamboa.bindings.loader.internal.Opener.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/**
 * Chooses the process's C++ runtime on Linux. The first copy to load serves every later library,
 * and only the newest suits them all, so it cannot be left to whichever vendor is probed first.
 *
 * <p>This runs at every start, so it has loops where lambdas would each cost a class to link.
 */
final class CxxRuntime {
  /** In the order of loading: the second depends on the first. */
  private enum Part {
    GCC("libgcc_s.so.1", "GCC_"),
    STDCXX("libstdc++.so.6", "GLIBCXX_");

    final String file;
    final String versionPrefix;

    Part(String file, String versionPrefix) {
      this.file = file;
      this.versionPrefix = versionPrefix;
    }
  }

  private static boolean chosen;

  private final Host host;
  private final Set<Path> folders = new LinkedHashSet<>();
  private final Set<Path> visited = new HashSet<>();

  /** Makes the choice unless it is made. No vendor's library may load before this returns. */
  static synchronized List<String> chooseOnce(Host host, Opener opener) {
    if (chosen || host.os() != Host.Os.LINUX) {
      return List.of();
    }
    List<String> attempts = new CxxRuntime(host).loadNewest(opener);
    chosen = true;
    return attempts;
  }

  /** Finds the folders from which an installed library or OpenCL driver would take its runtime. */
  CxxRuntime(Host host) {
    this.host = host;
    Set<Path> linkerPath = LinkerPath.folders(host);
    folders.addAll(linkerPath);
    for (Path library : Candidates.all(host, linkerPath)) {
      visit(library);
    }
  }

  /** A library with no runtime in its run path may have a dependency there that brings one. */
  private void visit(Path file) {
    Optional<SharedObject> library =
        visited.add(file.normalize()) ? SharedObject.read(file) : Optional.empty();
    if (library.isEmpty()) {
      return;
    }
    List<Path> unexplored = new ArrayList<>();
    boolean found = false;
    for (Path entry : library.get().runPath()) {
      Optional<Path> folder = trusted(entry, entry);
      if (folder.isPresent()) {
        found |= Files.exists(folder.get().resolve(Part.STDCXX.file));
        folders.add(folder.get());
        unexplored.add(folder.get());
      }
    }
    for (Path folder : found ? List.<Path>of() : unexplored) {
      for (String name : library.get().needed()) {
        Optional<Path> dependency = Folders.parse(name);
        if (dependency.isPresent()) {
          visit(folder.resolve(dependency.get()));
        }
      }
    }
  }

  /**
   * Loads the newest copy of each part, where there is a choice and the process has none yet.
   *
   * @return a line for each file that was tried
   */
  List<String> loadNewest(Opener opener) {
    List<String> attempts = new ArrayList<>();
    for (Part part : Part.values()) {
      Set<Path> copies = copies(part);
      if (!offerAChoice(copies) || opener.isResident(part.file)) {
        continue;
      }
      for (Path copy : newestFirst(copies, part)) {
        try {
          opener.open(copy.toString());
          attempts.add(copy + ": loaded first, as the newest " + part.file);
          break;
        } catch (Refusal refusal) {
          attempts.add(copy + ": " + refusal.reason(copy.toString()));
        }
      }
    }
    return attempts;
  }

  private static boolean offerAChoice(Set<Path> copies) {
    for (Path copy : copies) {
      if (!LinkerPath.isPackaged(String.valueOf(copy.getParent()))) {
        return copies.size() > 1;
      }
    }
    return false;
  }

  /** {@return a sentence to follow the linker's reason, if a newer runtime would cure it, or ""} */
  static String cure(String reason, Host host) {
    for (Part part : Part.values()) {
      String missing = StringUtils.substringBetween(reason, "version `", "' not found");
      if (missing == null || !reason.contains(part.file)) {
        continue;
      }
      for (Path copy : newestFirst(new CxxRuntime(host).copies(part), part)) {
        if (SharedObject.read(copy).filter(c -> c.versions().contains(missing)).isPresent()) {
          return " The process already had an older %s; start java with LD_PRELOAD=%s"
              .formatted(part.file, copy);
        }
      }
    }
    return "";
  }

  private Set<Path> copies(Part part) {
    Set<Path> copies = new LinkedHashSet<>();
    for (Path folder : folders) {
      Optional<Path> copy = trusted(folder, folder.resolve(part.file));
      if (copy.isPresent() && !Folders.isUnsafe(copy.get().resolveSibling("."), host)) {
        copies.add(copy.get());
      }
    }
    return copies;
  }

  /** The real path of something that exists, if the folder that it is found through is safe. */
  private Optional<Path> trusted(Path folder, Path path) {
    try {
      return Files.exists(path) && !Folders.isUnsafe(folder, host)
          ? Optional.of(path.toRealPath())
          : Optional.empty();
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  /** Judges by the versions that a copy defines, since a bundled one often has none in its name. */
  private static List<Path> newestFirst(Set<Path> copies, Part part) {
    List<Path> sorted = new ArrayList<>();
    List<int[]> versions = new ArrayList<>();
    for (Path copy : copies) {
      Optional<SharedObject> library = SharedObject.read(copy);
      if (library.isPresent()) {
        int[] version = newestVersion(library.get(), part);
        int place = 0;
        while (place < versions.size() && Arrays.compare(versions.get(place), version) >= 0) {
          place++;
        }
        sorted.add(place, copy);
        versions.add(place, version);
      }
    }
    return sorted;
  }

  private static int[] newestVersion(SharedObject library, Part part) {
    int[] newest = {};
    for (String name : library.versions()) {
      if (name.startsWith(part.versionPrefix)) {
        String[] numbers = StringUtils.split(name.substring(part.versionPrefix.length()), '.');
        int[] version = new int[numbers.length];
        for (int i = 0; i < numbers.length; i++) {
          version[i] =
              StringUtils.isNumeric(numbers[i]) && numbers[i].length() < 10
                  ? Integer.parseInt(numbers[i])
                  : 0;
        }
        newest = Arrays.compare(version, newest) > 0 ? version : newest;
      }
    }
    return newest;
  }
}
