package dev.gamboa.internal.kernel.source;

import dev.gamboa.device.BuildException;
import dev.gamboa.internal.kernel.source.Tokens.Token;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Refuses source that could overflow a compiler's stack, which ends the process. Compilers recurse
 * over a statement's tree, so its depth is estimated, on the high side, from the tokens.
 */
public final class SourceLimits {
  private static final int MAX_CHARACTERS = 64 << 20;
  private static final int MAX_DEPTH = 50_000;

  /** What lies between two brackets. */
  private static final class Level {
    final int base;

    /** Its commas part the elements of a list, which do not nest. */
    final boolean initializer;

    int depth;
    int depthOfLastIf;

    Level(int base, boolean initializer) {
      this.base = base;
      this.initializer = initializer;
      this.depth = base;
    }
  }

  private final Deque<Level> outer = new ArrayDeque<>();
  private Level level = new Level(0, false);

  private SourceLimits() {}

  /**
   * Returns the tokens of a text that is within the limits.
   *
   * @throws BuildException naming the limit
   */
  public static Tokens checked(String text) {
    checkLength(text);
    Tokens tokens = Tokens.of(text);
    SourceLimits limits = new SourceLimits();
    String previous = "";
    for (Token token : tokens.code()) {
      if (Tokens.hasLostLetter(token.text())) {
        throw new BuildException(null, "line " + token.line() + ": error: " + Tokens.LOST_LETTER);
      }
      limits.take(token, previous);
      if (limits.level.depth > MAX_DEPTH) {
        throw new BuildException(
            null,
            "line %s: error: brackets, operators and else-if branches nest more than %s deep; split the statement"
                .formatted(token.line(), MAX_DEPTH));
      }
      previous = token.text();
    }
    return tokens;
  }

  static void checkLength(String text) {
    if (text.length() > MAX_CHARACTERS) {
      throw new BuildException(
          null,
          "error: the source has %s characters, and the limit is %s; put large tables in a buffer"
              .formatted(text.length(), MAX_CHARACTERS));
    }
  }

  private void take(Token token, String previous) {
    switch (token.text()) {
      case "(", "[" -> open(false);
      case "{" -> open(level.initializer || previous.equals("=") || previous.equals("]"));
      case ")", "]" -> close();
      case "}" -> {
        boolean endsStatement = !level.initializer;
        close();
        level.depth = endsStatement ? level.base : level.depth;
      }
      case ";" -> level.depth = level.base;
      case "," -> level.depth = level.initializer ? level.base : level.depth + 1;
      case "if" -> level.depthOfLastIf = level.depth + 1;
      case "else" -> level.depth = Math.max(level.base, level.depthOfLastIf);
      case "do", "sizeof", "." -> level.depth++;
      default -> level.depth += token.isOperator() ? 1 : 0;
    }
  }

  private void open(boolean initializer) {
    level.depth++;
    outer.push(level);
    level = new Level(level.depth, initializer);
  }

  /** The branches of an {@code #if} need not be balanced. */
  private void close() {
    level = outer.isEmpty() ? level : outer.pop();
  }
}
