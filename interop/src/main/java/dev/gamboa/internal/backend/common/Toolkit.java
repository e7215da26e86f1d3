package dev.gamboa.internal.backend.common;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Scanner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A vendor's headers, which its compiler does not look for by itself.
 *
 * @param folders in the order of search; empty if only the compiler is installed
 */
public record Toolkit(List<Path> folders) {
  /** Windows has the library in {@code bin/x64}, and Debian in {@code lib/x86_64-linux-gnu}. */
  private static final int LEVELS_ABOVE_LIBRARY = 2;

  private static final Pattern CUDA_VERSION =
      Pattern.compile("#define\\s+CUDART_VERSION\\s+(\\d{4,6})");

  /**
   * Finds the headers that belong to a compiler, or else those of the installation nearest to its
   * version. PyTorch's packages have only some, so installations of the same CUDA version are
   * added.
   *
   * @param version the compiler's, as CUDA writes it (12040), or 0
   * @param marker a header that the main folder has
   * @param otherRoots each may be null, as an environment variable that is not set
   */
  public static Toolkit find(
      Path compiler, int version, String marker, @Nullable String... otherRoots) {
    List<Path> roots = new ArrayList<>();
    for (Path library : List.of(realPath(compiler), compiler.toAbsolutePath())) {
      Path root = library.getParent();
      for (int i = 0; i < LEVELS_ABOVE_LIBRARY && root != null && root.getParent() != null; i++) {
        root = root.getParent();
        roots.add(root);
      }
    }
    List<Toolkit> own = installations(roots, marker);
    roots.clear();
    for (String other : otherRoots) {
      try {
        if (other != null && !other.isBlank()) {
          roots.add(Path.of(StringUtils.unwrap(other.strip(), '"')).toAbsolutePath());
        }
      } catch (InvalidPathException e) {
        // It names no folder, just as if it were not set.
      }
    }
    List<Toolkit> others = installations(roots, marker);
    Toolkit main =
        !own.isEmpty()
            ? own.getFirst()
            : others.stream()
                .min(Comparator.comparingInt(other -> Math.abs(other.cudaVersion() - version)))
                .orElse(new Toolkit(List.of()));
    int wanted = version == 0 || others.isEmpty() ? 0 : main.cudaVersion();
    return new Toolkit(
        Stream.concat(
                Stream.of(main),
                others.stream().filter(other -> wanted != 0 && other.cudaVersion() == wanted))
            .flatMap(part -> part.folders.stream())
            .distinct()
            .toList());
  }

  private static List<Toolkit> installations(List<Path> roots, String marker) {
    return roots.stream()
        .map(Toolkit::includeFolders)
        .filter(folders -> StandardHeaders.isIn(folders, marker))
        .map(Toolkit::new)
        .toList();
  }

  /** Returns 0 if the headers do not tell. */
  private int cudaVersion() {
    for (Path folder : folders) {
      try (Scanner header = new Scanner(folder.resolve("cuda_runtime_api.h"), ISO_8859_1)) {
        return header.findWithinHorizon(CUDA_VERSION, 0) == null
            ? 0
            : Integer.parseInt(header.match().group(1));
      } catch (IOException e) {
        // Another folder may have it.
      }
    }
    return 0;
  }

  private static List<Path> includeFolders(Path root) {
    List<Path> packages = new ArrayList<>(children(root.resolve("targets")));
    // Up to CUDA 12, pip puts each part in a folder of its own.
    Path parent = root.getParent();
    if (root.endsWith("cuda_nvrtc") && parent != null) {
      packages.addAll(
          children(parent).stream()
              .filter(part -> !String.valueOf(part.getFileName()).matches("cu[0-9]+"))
              .toList());
    }
    packages.add(root);
    return packages.stream()
        .flatMap(part -> Stream.of(part.resolve("include"), part.resolve("include/cccl")))
        .filter(Files::isDirectory)
        .map(Toolkit::realPath)
        .distinct()
        .toList();
  }

  private static List<Path> children(Path folder) {
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  private static Path realPath(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path.toAbsolutePath();
    }
  }

  /** Changes when a package is installed, updated or removed, as each replaces files. */
  public String fingerprint() {
    return folders.stream()
        .map(folder -> folder + " " + folder.toFile().lastModified())
        .toList()
        .toString();
  }
}
