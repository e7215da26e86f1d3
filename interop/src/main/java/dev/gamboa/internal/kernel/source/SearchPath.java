package dev.gamboa.internal.kernel.source;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What a compiler's options say about including files. */
final class SearchPath {
  private static final Pattern OPTION =
      Pattern.compile(
          "\\s*(?:(-I|--include-path|--include-directory|-isystem|-iquote|-idirafter)|--pre-include|--?include(?!-))[= ]*(.*)");
  private static final Map<String, Integer> RANK =
      Map.of("-iquote", -1, "-isystem", 1, "-idirafter", 2);

  private final TreeMap<Integer, List<Path>> byRank = new TreeMap<>();

  /** The headers that are included before the first line. */
  final List<String> forced = new ArrayList<>();

  /** The options that name neither a folder nor such a header. */
  final List<String> others = new ArrayList<>();

  /** False if an option may bring in files in some other way. */
  boolean understood = true;

  /** {@code severalInOne} is for OpenCL, which takes its options as one line. */
  SearchPath(List<String> options, boolean severalInOne) {
    Iterator<String> rest =
        options.stream().flatMap(line -> severalInOne ? split(line) : Stream.of(line)).iterator();
    while (rest.hasNext()) {
      String option = rest.next();
      Matcher known = OPTION.matcher(option);
      if (!known.matches()) {
        others.add(option);
        understood &= !option.matches("@.*|-imacros.*|-[^D].*(include|sysroot|pch).*");
        continue;
      }
      String value = known.group(2).isEmpty() && rest.hasNext() ? rest.next() : known.group(2);
      value = StringUtils.unwrap(value.strip(), '"');
      if (known.group(1) == null) {
        forced.add(value);
        continue;
      }
      try {
        Path folder = Path.of(value).toAbsolutePath();
        byRank
            .computeIfAbsent(RANK.getOrDefault(known.group(1), 0), _ -> new ArrayList<>())
            .add(folder);
      } catch (InvalidPathException e) {
        // The compiler may be able to name what Java cannot.
        others.add("-I" + value);
        understood = false;
      }
    }
  }

  private static Stream<String> split(String line) {
    return line.startsWith("-I") && new File(line.substring(2).strip()).isDirectory()
        ? Stream.of(line)
        : Stream.of(line.split("\\s+(?=-[A-Za-z][^\"]*(?:\"[^\"]*\"[^\"]*)*$)"));
  }

  /** Returns the folders in the order of search, for a name in quotes or in angle brackets. */
  List<Path> folders(boolean quoted) {
    return byRank.tailMap(quoted ? -1 : 0).values().stream().flatMap(List::stream).toList();
  }
}
