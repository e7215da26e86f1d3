package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.spi.Compilation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** What is to change in a source. Every token keeps its line, so that logs name the user's. */
final class Edits {
  /** A longer gap is bridged by {@code #line}, which Oclgrind ignores. */
  private static final int MOST_BLANK_LINES = 10_000;

  /** Text round a range of tokens. Of two with the same range, the first made is the outer. */
  private record Wrap(int length, String open, String close) {}

  private static final Comparator<Wrap> OUTER_FIRST = Comparator.comparingInt(wrap -> -wrap.length);

  private final Code code;
  private final BitSet dropped = new BitSet();
  private final Map<Integer, String> replacements = new HashMap<>();
  private final Map<Integer, List<Wrap>> opening = new HashMap<>();
  private final Map<Integer, List<Wrap>> closing = new HashMap<>();

  Edits(Code code) {
    this.code = code;
  }

  void replace(int at, String text) {
    replacements.put(at, text);
  }

  void remove(int from, int to) {
    for (int i = from; i < to; i++) {
      replace(i, "");
    }
  }

  /** Leaves tokens out, whatever other changes are made to them. */
  void drop(int from, int to) {
    dropped.set(from, to);
  }

  boolean isDropped(int at) {
    return dropped.get(at);
  }

  void wrap(int from, int to, String open, String close) {
    Wrap wrap = new Wrap(to - from, open, close);
    opening.computeIfAbsent(from, _ -> new ArrayList<>()).add(wrap);
    closing.computeIfAbsent(to - 1, _ -> new ArrayList<>()).add(wrap);
  }

  void prepend(int at, String text) {
    replace(at, text + " " + word(at));
  }

  void append(int at, String text) {
    replace(at, word(at) + " " + text);
  }

  /** Returns a token as it has been replaced so far. */
  String word(int at) {
    return replacements.getOrDefault(at, code.text(at));
  }

  /** Returns tokens on one line, with the changes made so far. */
  String spelling(int from, int to) {
    StringJoiner text = new StringJoiner(" ");
    for (int i = from; i < to; i++) {
      text.add(wrapped(i));
    }
    return text.toString();
  }

  private String wrapped(int at) {
    if (!opening.containsKey(at) && !closing.containsKey(at)) {
      return word(at);
    }
    StringBuilder text = new StringBuilder(" ");
    sorted(opening, at).forEach(wrap -> text.append(wrap.open).append(' '));
    text.append(word(at));
    sorted(closing, at).reversed().forEach(wrap -> text.append(wrap.close));
    return text.toString();
  }

  private static List<Wrap> sorted(Map<Integer, List<Wrap>> wraps, int at) {
    return wraps.getOrDefault(at, List.of()).stream().sorted(OUTER_FIRST).toList();
  }

  /** Returns the changed source. */
  String text() {
    Lines lines = new Lines();
    for (int i = 0; i <= code.size(); i++) {
      code.directivesBefore(i).forEach(directive -> lines.add(directive, directive.text()));
      if (i < code.size() && !dropped.get(i)) {
        lines.add(code.get(i), wrapped(i));
      }
    }
    return lines.text.append('\n').toString();
  }

  /** Lays tokens out where they were. */
  private static final class Lines {
    final StringBuilder text = new StringBuilder();
    private String file = Compilation.NAME;
    private int line = 1;
    private int lineStart;
    private boolean afterDirective;
    private boolean afterChange;

    void add(Piece piece, String spelling) {
      int gap = piece.line() - line;
      boolean needsOwnLine = afterDirective || (piece.isDirective() && text.length() > lineStart);
      if (!piece.file().equals(file) || gap < (needsOwnLine ? 1 : 0) || gap > MOST_BLANK_LINES) {
        String name = piece.file().replaceAll("[\"\\\\\\p{Cntrl}]", "_");
        lineStart = text.append("\n#line " + piece.line() + " \"" + name + "\"\n").length();
      } else if (gap > 0) {
        lineStart = text.repeat('\n', gap).length();
      }
      boolean changed = piece.column() == 0 || !spelling.equals(piece.text());
      boolean mayFuse =
          (changed || afterChange) && !endsInBracket() && !spelling.matches("[\\])},;(\\[]");
      boolean parted = text.length() > lineStart && (piece.spaced() || mayFuse);
      int indent = piece.column() - 1 - (text.length() - lineStart);
      text.repeat(' ', Math.max(indent, parted ? 1 : 0)).append(spelling);
      file = piece.file();
      line = piece.line();
      afterDirective = piece.isDirective();
      afterChange = changed;
    }

    private boolean endsInBracket() {
      return !text.isEmpty() && "()[]".indexOf(text.charAt(text.length() - 1)) >= 0;
    }
  }
}
