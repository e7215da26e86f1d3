package dev.gamboa.internal.kernel.source;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/** C source as tokens, without its comments. Macros are not expanded. */
public record Tokens(String text, List<Token> all) {
  static final String LOST_LETTER =
      "this literal has a letter that is not in UTF-8; save the file as UTF-8, or write the byte as an escape such as \\xe4";

  /** The operators of more than one character, with the longest first. */
  private static final String[] OPERATORS =
      StringUtils.split("<<= >>= ... -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ##");

  /**
   * @param start where it begins in the text
   * @param directive whether it is part of a preprocessor line
   * @param opensDirective whether it is the {@code #} that begins one
   */
  record Token(String text, int start, int line, boolean directive, boolean opensDirective) {
    int end() {
      return start + text.length();
    }

    boolean is(String... spellings) {
      return ArrayUtils.contains(spellings, text);
    }

    boolean isOperator() {
      return "+-*/%&|^~!<>=?:".indexOf(text.charAt(0)) >= 0;
    }

    boolean isWord() {
      return Character.isLetter(text.charAt(0)) || text.charAt(0) == '_';
    }
  }

  public static Tokens of(String text) {
    List<Token> tokens = new ArrayList<>();
    int line = 1;
    boolean directive = false;
    boolean firstInLine = true;
    for (int at = 0, end; at < text.length(); at = end) {
      char c = text.charAt(at);
      boolean blank = true;
      boolean opensDirective = c == '#' && firstInLine;
      if (text.startsWith("//", at)) {
        end = endOfLine(text, at);
      } else if (text.startsWith("/*", at)) {
        int close = text.indexOf("*/", at + 2);
        // One that is never closed stays, as a single token, so that it can be reported.
        blank = close >= 0;
        end = blank ? close + 2 : text.length();
      } else if (text.startsWith("\\\n", at) || text.startsWith("\\\r\n", at)) {
        end = text.indexOf('\n', at) + 1;
      } else if (Character.isWhitespace(c)) {
        end = at + 1;
        directive &= c != '\n';
        firstInLine |= c == '\n';
      } else {
        blank = false;
        end = c == '"' || c == '\'' ? endOfLiteral(text, at) : endOfToken(text, at);
        directive |= opensDirective;
        firstInLine = false;
      }
      if (!blank) {
        tokens.add(new Token(text.substring(at, end), at, line, directive, opensDirective));
      }
      for (int i = at; i < end; i++) {
        line += text.charAt(i) == '\n' ? 1 : 0;
      }
    }
    return new Tokens(text, tokens);
  }

  /** Finds the next line break that no backslash splices. */
  private static int endOfLine(String text, int from) {
    int end = text.indexOf('\n', from);
    while (end > 0 && (text.startsWith("\\", end - 1) || text.startsWith("\\\r", end - 2))) {
      end = text.indexOf('\n', end + 1);
    }
    return end < 0 ? text.length() : end;
  }

  private static int endOfLiteral(String text, int from) {
    int at = from + 1;
    while (at < text.length() && text.charAt(at) != '\n') {
      if (text.charAt(at) == text.charAt(from)) {
        return at + 1;
      }
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return Math.min(at, text.length());
  }

  private static int endOfToken(String text, int from) {
    int digit = text.charAt(from) == '.' ? from + 1 : from;
    boolean number = digit < text.length() && Character.isDigit(text.charAt(digit));
    int at = from;
    while (at < text.length()
        && (isInWord(text.charAt(at)) || (number && continuesNumber(text, at)))) {
      at++;
    }
    for (int i = 0; at == from && i < OPERATORS.length; i++) {
      at += text.startsWith(OPERATORS[i], from) ? OPERATORS[i].length() : 0;
    }
    return Math.max(at, from + 1);
  }

  private static boolean isInWord(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '$';
  }

  private static boolean continuesNumber(String text, int at) {
    char c = text.charAt(at);
    return c == '.' || ((c == '+' || c == '-') && "eEpP".indexOf(text.charAt(at - 1)) >= 0);
  }

  /** Returns whether a token is a whole literal in which reading a file has lost a letter. */
  static boolean hasLostLetter(String token) {
    char first = token.charAt(0);
    return (first == '"' || first == '\'')
        && token.charAt(token.length() - 1) == first
        && token.indexOf('\uFFFD') >= 0;
  }

  /** Returns the tokens outside preprocessor lines. */
  List<Token> code() {
    return all.stream().filter(token -> !token.directive).toList();
  }
}
