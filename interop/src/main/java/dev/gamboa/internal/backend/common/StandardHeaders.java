package dev.gamboa.internal.backend.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.support.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * Stand-ins for the host's headers. NVRTC has none, and those that hiprtc finds do not compile for
 * a device.
 */
public final class StandardHeaders {
  /** What nvcc and hipcc have included before a file's first line. */
  static final String IMPLIED =
      "#include <cmath>\n#include <cstdlib>\n#include <climits>\n#include <cstdint>\n#line 1\n";

  private static final String TEXT = resource();
  private static final Pattern SECTION =
      Pattern.compile("(?ms)^//// (always|nvrtc|hiprtc|missing): ([^\\n]*)\\n(.*?)(?=^////|\\z)");
  private static final Pattern DECLARED = Pattern.compile("(?<=#define )\\w+|\\w+(?=;)");
  private static final Pattern UNDECLARED =
      Pattern.compile("(?:identifier|unknown type name|no member(?: named)?) [\"'](\\w+)[\"']");

  private StandardHeaders() {}

  private static String resource() {
    try (InputStream in =
        requireNonNull(StandardHeaders.class.getResourceAsStream("standard-headers.h"))) {
      return TextFiles.cleaned(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the headers for {@code nvrtc} or {@code hiprtc}, by name. */
  static Map<String, String> of(String compiler, Toolkit toolkit) {
    Map<String, String> headers = new TreeMap<>();
    for (Matcher section = SECTION.matcher(TEXT); section.find(); ) {
      String when = section.group(1);
      for (String name : StringUtils.split(section.group(2))) {
        boolean missing =
            when.equals("missing") && (compiler.equals("hiprtc") || !isIn(toolkit.folders(), name));
        if (missing || when.equals("always") || when.equals(compiler)) {
          String guard = "GAMBOA_" + name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
          headers.put(
              name,
              "#line 1 \"%sheader-%s\"\n#ifndef %s\n#define %s\n%s#endif\n"
                  .formatted(Compilation.HIDDEN, name, guard, guard, section.group(3)));
        }
      }
    }
    return headers;
  }

  static boolean isIn(List<Path> folders, String name) {
    return folders.stream().anyMatch(folder -> Files.isRegularFile(folder.resolve(name)));
  }

  /** Returns whether a failed build's log asks for a name that {@link #IMPLIED} declares. */
  static boolean areMissedBy(String log) {
    Set<String> names =
        DECLARED
            .matcher(StringUtils.substringBefore(TEXT, "//// always: float.h"))
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toSet());
    return UNDECLARED.matcher(log).results().anyMatch(name -> names.contains(name.group(1)));
  }

  /** Changes with their text, on which what a source compiles to depends. */
  public static String fingerprint() {
    return Integer.toHexString(TEXT.hashCode());
  }
}
