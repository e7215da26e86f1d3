package dev.gamboa.bindings.loader.internal;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The folders in which Linux's dynamic linker may find a bare name. */
final class LinkerPath {
  private LinkerPath() {}

  static Set<Path> folders(Host host) {
    Set<Path> folders = new LinkedHashSet<>(Folders.libraryPath(host));
    folders.addAll(cachedFolders(Path.of("/etc/ld.so.cache")));
    for (String folder : Catalog.systemFolders(host.arm())) {
      folders.add(Path.of(folder));
    }
    return folders;
  }

  /** Whether a folder is one of those that hold the distribution's own libraries. */
  static boolean isPackaged(String folder) {
    String name = folder.startsWith("/usr/") ? folder.substring("/usr".length()) : folder;
    return switch (name) {
      case "/lib", "/lib64", "/lib32", "/libx32" -> true;
      default ->
          name.startsWith("/lib/")
              && name.endsWith("-linux-gnu")
              && name.lastIndexOf('/') == "/lib".length();
    };
  }

  /** Every format of the cache holds each library's path as a C string, after a binary table. */
  static List<Path> cachedFolders(Path cache) {
    String text;
    try {
      text = new String(Folders.contents(cache), StandardCharsets.ISO_8859_1);
    } catch (IOException noCache) {
      return List.of();
    }
    Set<String> names = new LinkedHashSet<>();
    for (int at = text.indexOf('/'); at >= 0; ) {
      int end = text.indexOf('\0', at);
      if (end < 0) {
        break;
      }
      int name = text.lastIndexOf('/', end);
      if (text.startsWith("/lib", name)) {
        names.add(text.substring(at, name));
      }
      at = text.indexOf('/', end);
    }
    List<Path> folders = new ArrayList<>();
    for (String name : names) {
      Optional<Path> folder = Folders.parse(name);
      if (folder.isPresent()) {
        folders.add(folder.get());
      }
    }
    return List.copyOf(folders);
  }
}
