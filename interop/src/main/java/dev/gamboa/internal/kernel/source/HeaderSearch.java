package dev.gamboa.internal.kernel.source;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.Source;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.support.TextFiles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds the headers of one compile in the order of a C compiler's search, and reads each once. */
public final class HeaderSearch implements AutoCloseable {
  final Source source;
  final SearchPath path;
  private final Header main;

  /** By identity. */
  private final Map<Object, String> texts = new HashMap<>();

  private @Nullable Path folder;
  private @Nullable FileSystem reopened;
  private boolean certain;

  public HeaderSearch(Source source) {
    this.source = source;
    this.path = new SearchPath(source.options(), !Includes.isCpp(source));
    this.certain = path.understood;
    this.main = new Header(this, Compilation.NAME, null, this);
    StringBuilder forced = new StringBuilder();
    for (String name : path.forced) {
      // The working directory comes first for these.
      File here = new File(name).getAbsoluteFile();
      forced.append("#include \"").append(here.isFile() ? here : name).append("\"\n");
    }
    texts.put(
        main.identity(),
        forced.isEmpty() ? source.text() : forced + main.lineMark(1) + source.text());
  }

  /** Returns the source itself, which begins with the headers of any {@code -include} options. */
  public Header main() {
    return main;
  }

  /** Returns the source's options, but for those that name a folder or a header. */
  public List<String> otherOptions() {
    return path.others;
  }

  /** Returns false if a compiler might find a file of the user's where this search found none. */
  boolean isCertain() {
    return certain;
  }

  @Nullable Header find(Header from, String wanted, boolean quoted) {
    boolean absolute = wanted.matches("(\\w:)?/.*");
    if (quoted && !absolute) {
      String beside = normalized(from.name() + "/../" + wanted);
      Path file = from.file();
      Header neighbour =
          source.headers().containsKey(beside)
              ? inMemory(beside)
              : file != null
                  ? at(file.getParent(), wanted)
                  : at(folder(), from.equals(main) ? wanted : beside);
      if (neighbour != null) {
        return neighbour;
      }
    }
    if (source.headers().containsKey(normalized(wanted))) {
      return inMemory(normalized(wanted));
    }
    for (Path place : path.folders(quoted)) {
      Header found = at(place, wanted);
      if (found != null) {
        return found;
      }
    }
    Header own = at(folder(), wanted);
    if (own != null) {
      // A "math.h" beside the source does not mean itself by <math.h>.
      return own.equals(from) ? null : own;
    }
    // Some compilers look in the working directory unasked.
    Header stray = at(Path.of("").toAbsolutePath(), wanted);
    certain &= stray == null || quoted || absolute;
    return quoted || absolute ? stray : null;
  }

  Header inMemory(String name) {
    return new Header(this, name, null, name);
  }

  /** The file system resolves each {@code ..}, which after a link is not the link's own folder. */
  private @Nullable Header at(@Nullable Path place, String wanted) {
    try {
      Path spelt = place == null ? null : place.resolve(wanted);
      if (spelt == null || !Files.isRegularFile(spelt)) {
        return null;
      }
      Path file = requireNonNull(spelt.getParent()).toRealPath().resolve(spelt.getFileName());
      Path own = folder();
      Path shown = own != null && file.startsWith(own) ? own.relativize(file) : file;
      String name = shown.toString().replace(File.separatorChar, '/');
      Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
      return source.headers().containsKey(name)
          ? inMemory(name)
          : new Header(this, name, file, key != null ? key : file.toRealPath());
    } catch (IOException | InvalidPathException e) {
      certain = false;
      return null;
    }
  }

  /** Returns the source's own. A source is often read from a jar that is closed by now. */
  @Nullable Path folder() {
    Path place = source.file().map(Path::getParent).orElse(null);
    if (folder != null || place == null) {
      return folder;
    }
    try {
      if (!place.getFileSystem().isOpen()) {
        String jar = StringUtils.substringBefore(place.toUri().getRawSchemeSpecificPart(), "!/");
        reopened = FileSystems.newFileSystem(Path.of(URI.create(jar)));
        place = reopened.getPath(place.toString());
      }
      folder = Files.exists(place) ? place.toRealPath() : place;
      return folder;
    } catch (IOException | IllegalArgumentException | FileSystemNotFoundException e) {
      throw new BuildException(
          null, "error: Cannot look for headers in " + place.toUri() + " any more: " + e);
    }
  }

  String textOf(Header header) {
    Path file = header.file();
    return texts.computeIfAbsent(
        header.identity(),
        _ -> {
          try {
            return file == null ? source.headers().get(header.name()) : TextFiles.read(file);
          } catch (IOException e) {
            return "#error " + e.getMessage() + "\n";
          }
        });
  }

  private static String normalized(String name) {
    Deque<String> parts = new ArrayDeque<>();
    for (String part : StringUtils.split(name, '/')) {
      if (part.equals("..") && !parts.isEmpty() && !parts.getLast().equals("..")) {
        parts.removeLast();
      } else if (!part.equals(".")) {
        parts.addLast(part);
      }
    }
    return (name.startsWith("/") ? "/" : "") + String.join("/", parts);
  }

  @Override
  public void close() {
    try {
      if (reopened != null) {
        reopened.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
