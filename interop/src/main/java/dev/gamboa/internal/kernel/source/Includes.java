package dev.gamboa.internal.kernel.source;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Source;
import dev.gamboa.internal.spi.Compilation;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The user's headers that a CUDA, HIP or OpenCL source can reach, whichever branches are compiled.
 *
 * <p>The compiler gets a copy of each, under a name that no other file has. So every device finds
 * and decodes the same files, and the cache's key is just what was compiled. Branches and guards
 * are left to the compiler. Where only it can tell a header's name, as from a macro, it reads all
 * the files on disk itself, so that none reaches it in two guises.
 */
public final class Includes {
  /** The source or a header, with the header that each of its directives means. */
  private record Unit(
      int number, Header header, List<Directive> directives, Map<Directive, Unit> means) {
    String copyName() {
      return Compilation.COPY + number + ".h";
    }
  }

  /** The library's stand-ins include these, and so may reach a namesake in the user's folders. */
  private static final List<String> WANTED_BY_STAND_INS =
      List.of(
          StringUtils.split(
              "stddef.h stdint.h stdlib.h math.h cstddef cstdint cstdlib cmath climits cfloat type_traits"));

  private final HeaderSearch search;
  private final boolean cpp;
  private final List<Unit> units = new ArrayList<>();
  private final Map<Header, Unit> byHeader = new HashMap<>();

  /** A file that is seen from two folders has two copies, which are one to {@code #pragma once}. */
  private final Map<Object, String> onceGuards = new HashMap<>();

  /** The names by which text that is not seen here, such as the toolkit's, may include a unit. */
  private final Map<String, Unit> aliases = new TreeMap<>();

  private boolean plain = true;

  /** Finds and reads the headers. One that is missing is for the compiler to report. */
  public Includes(HeaderSearch search) {
    this.search = search;
    this.cpp = isCpp(search.source);
    var _ = unitOf(search.main());
    followFrom(0);
    if (cpp || !isComplete()) {
      int followed = units.size();
      for (String name : new TreeSet<>(search.source.headers().keySet())) {
        aliases.put(name, unitOf(search.inMemory(name)));
      }
      for (String name : cpp ? WANTED_BY_STAND_INS : List.<String>of()) {
        Header own = isInAFolder(name) ? search.main().find(name, false) : null;
        if (own != null) {
          aliases.put(name, unitOf(own));
        }
      }
      followFrom(followed);
    }
  }

  static boolean isCpp(Source source) {
    return source.language() == Source.Language.CUDA || source.language() == Source.Language.HIP;
  }

  private Unit unitOf(Header header) {
    return byHeader.computeIfAbsent(
        header,
        _ -> {
          units.add(new Unit(units.size(), header, Directive.in(header.text()), new HashMap<>()));
          return units.getLast();
        });
  }

  private void followFrom(int first) {
    for (int i = first; i < units.size(); i++) {
      Unit unit = units.get(i);
      for (Directive directive : unit.directives) {
        plain &= directive.isPlain() || directive.isOnce();
        Header header =
            directive.isPlain() ? unit.header.find(directive.header(), directive.quoted()) : null;
        if (header != null) {
          unit.means.put(directive, unitOf(header));
          if (cpp && !directive.quoted() && isInAFolder(directive.header())) {
            aliases.put(directive.header(), unitOf(header));
          }
        }
      }
    }
  }

  private boolean isInAFolder(String name) {
    return name.matches("\\w[\\w.-]*(/\\w[\\w.-]*)*")
        && search.path.folders(false).stream()
            .anyMatch(at -> Files.isRegularFile(at.resolve(name)));
  }

  /** Returns whether every file that the compiler could read, but for its own, has been seen. */
  public boolean isComplete() {
    return plain && search.isCertain();
  }

  private boolean isCopied(Unit unit) {
    return isComplete() || !isOnDisk(unit.header.file());
  }

  private static boolean isOnDisk(@Nullable Path file) {
    return file != null && file.getFileSystem().equals(FileSystems.getDefault());
  }

  /** Returns the texts of the source and of each header. */
  public List<String> texts() {
    return units.stream().map(unit -> unit.header.text()).toList();
  }

  /** Returns what the compiler is given. */
  public Compilation compilation() {
    Set<Path> folders = new LinkedHashSet<>();
    if (cpp || !isComplete()) {
      folders.addAll(search.path.folders(!isComplete()));
    }
    if (!isComplete() && isOnDisk(search.folder())) {
      folders.add(search.folder());
    }
    List<String> options = new ArrayList<>(search.otherOptions());
    folders.forEach(folder -> options.add("-I" + folder));
    Map<String, String> headers = new TreeMap<>();
    for (Unit unit : units.subList(1, units.size())) {
      if (isCopied(unit)) {
        headers.put(unit.copyName(), copyOf(unit));
      } else {
        folders.add(requireNonNull(unit.header.file()).getParent());
      }
    }
    aliases.forEach(
        (name, unit) -> {
          if (isCopied(unit)) {
            headers.put(name, "#include \"" + unit.copyName() + "\"\n");
          }
        });
    Unit main = units.getFirst();
    return new Compilation(
        search.source.language(),
        renamed(main),
        options,
        headers,
        List.copyOf(folders),
        search.source.instances(),
        !isComplete() || !main.directives.isEmpty());
  }

  private String copyOf(Unit unit) {
    String text = unit.header.lineMark(1) + renamed(unit) + "\n\n";
    return unit.directives.stream().anyMatch(Directive::isOnce)
        ? "#ifndef " + onceGuard(unit) + "\n" + text + "#endif\n"
        : text;
  }

  private String onceGuard(Unit unit) {
    return onceGuards.computeIfAbsent(unit.header.identity(), _ -> "GAMBOA_ONCE_" + unit.number);
  }

  private String renamed(Unit unit) {
    String text = unit.header.text();
    StringBuilder copy = new StringBuilder();
    int copied = 0;
    for (Directive directive : unit.directives) {
      Unit meant = unit.means.get(directive);
      if (meant != null) {
        String name = isCopied(meant) ? meant.copyName() : String.valueOf(meant.header.file());
        copy.append(text, copied, directive.nameStart())
            .append('"' + name.replace('\\', '/') + '"');
        copied = directive.end();
      } else if (directive.isOnce() && unit.number > 0) {
        copy.append(text, copied, directive.start()).append("#define " + onceGuard(unit));
        copied = directive.end();
      }
    }
    return copy.append(text, copied, text.length()).toString();
  }
}
