package dev.gamboa.bindings.loader.internal;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Turns the catalog's patterns into paths that exist, and judges whether a folder is safe. */
final class Folders {
  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,9}");
  private static final Comparator<Path> NEWEST_FIRST =
      Comparator.comparing(Folders::versionOf, Arrays::compare).thenComparing(p -> p).reversed();

  private Folders() {}

  /** The existing paths that match a folder pattern of the {@link Catalog}. */
  static List<Path> expand(String pattern, Host host) {
    String first = StringUtils.substringBefore(pattern, '/');
    Optional<String> root = first.isEmpty() ? Optional.of("/") : host.variable(first.substring(1));
    List<Path> paths = root.flatMap(Folders::parse).stream().toList();
    for (String name : StringUtils.split(pattern.substring(first.length()), '/')) {
      paths = paths.stream().flatMap(path -> matches(path, name).stream()).toList();
    }
    return paths;
  }

  /** The entries of a folder with the given name, newest first if the name has a {@code *}. */
  static List<Path> matches(Path folder, String name) {
    if (!name.contains("*")) {
      return Stream.of(folder.resolve(name)).filter(Files::exists).toList();
    }
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, name)) {
      entries.forEach(found::add);
    } catch (IOException | DirectoryIteratorException unreadable) {
      return List.of();
    }
    return found.stream().sorted(NEWEST_FIRST).toList();
  }

  /** The entries of the system's library path. An empty entry means the working directory. */
  static List<Path> libraryPath(Host host) {
    Optional<String> value =
        switch (host.os()) {
          case LINUX -> host.variable("LD_LIBRARY_PATH");
          case WINDOWS -> host.variable("PATH");
          case MACOS -> host.variable("DYLD_LIBRARY_PATH");
        };
    String separator = host.os() == Host.Os.WINDOWS ? ";" : "[:;]";
    return value.stream()
        .flatMap(entries -> Stream.of(entries.split(separator, -1)))
        .flatMap(entry -> parse(entry).stream())
        .toList();
  }

  /** Whether a file here could come from the working directory or from another user. */
  static boolean isUnsafe(Path folder, Host host) {
    if (!folder.isAbsolute()) {
      return true;
    }
    if (host.os() == Host.Os.WINDOWS) {
      return Stream.concat(
              host.variable("TEMP").flatMap(Folders::parse).stream(),
              expand("$SystemRoot/Temp", host).stream())
          .anyMatch(folder::equals);
    }
    try {
      return Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OTHERS_WRITE);
    } catch (IOException absent) {
      return false;
    }
  }

  static Optional<Path> parse(String path) {
    try {
      return Optional.of(Path.of(path));
    } catch (InvalidPathException malformed) {
      return Optional.empty();
    }
  }

  private static int[] versionOf(Path path) {
    return NUMBER
        .matcher(String.valueOf(path.getFileName()))
        .results()
        .mapToInt(number -> Integer.parseInt(number.group()))
        .toArray();
  }
}
