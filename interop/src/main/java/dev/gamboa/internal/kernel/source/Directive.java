package dev.gamboa.internal.kernel.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place where the preprocessor looks for a file, or a {@code #pragma once}.
 *
 * @param word such as {@code include} or {@code __has_include}; {@code once} for that pragma
 * @param header what is between its quotes or angle brackets, or nothing
 */
record Directive(String word, String header, boolean quoted, int start, int end) {
  private static final String GAP = "(?:[ \\t]|\\\\\\r?\\n|/\\*(?:[^*]++|\\*(?!/))*+\\*/)*+";
  private static final String COMMENT =
      "//(?:[^\\n\\\\]++|\\\\\\r?\\n?)*+|/\\*(?s:.*?)(?:\\*/|\\z)";
  private static final String LITERAL =
      "\\b(?:u8|[uUL])?R\"(?<mark>\\w{0,16})\\((?s:.*?)(?:\\)\\k<mark>\"|\\z)|\"(?:[^\"\\\\\\n]|\\\\.)*+\"?|'(?:[^'\\\\\\n]|\\\\.){1,4}'";
  private static final Pattern NEXT =
      Pattern.compile(
          ("%1$s|%2$s|(?:#%3$s(?:pragma%3$s(?=once))?(?<word>include|include_next|import|embed|once)\\b"
                  + "|(?<test>__has_(?:include\\w*+|embed))%3$s\\()"
                  + "(?:%3$s(?:\"(?<quoted>[^\"\\n]++)\"|<(?<angled>[^>\\n]++)>))?")
              .formatted(COMMENT, LITERAL, GAP));

  /** Finds them all, also in branches that are switched off. */
  static List<Directive> in(String text) {
    List<Directive> found = new ArrayList<>();
    for (Matcher next = NEXT.matcher(text); next.find(); ) {
      String word = next.group(next.group("word") == null ? "test" : "word");
      if (word != null) {
        String quoted = next.group("quoted");
        String header = quoted != null ? quoted : Objects.toString(next.group("angled"), "");
        found.add(new Directive(word, header, quoted != null, next.start(), next.end()));
      }
    }
    return found;
  }

  boolean isOnce() {
    return word.equals("once");
  }

  boolean isInclude() {
    return word.equals("include");
  }

  /** Returns whether the file that this means can be told without running the preprocessor. */
  boolean isPlain() {
    return (isInclude() || word.equals("__has_include")) && !header.isEmpty();
  }

  /** Returns where the quote or bracket before the header's name is. */
  int nameStart() {
    return end - header.length() - 2;
  }
}
