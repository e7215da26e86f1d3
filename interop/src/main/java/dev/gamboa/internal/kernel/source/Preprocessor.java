package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.kernel.source.Tokens.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * C's preprocessor. Portable source goes through it before it is rewritten, so that no macro,
 * branch or header can hide anything from the rewriting, and every device reads the same branches.
 */
final class Preprocessor {
  private static final int MAX_DEPTH = 200;
  private static final int MAX_TOKENS = 32 << 20;
  private static final Pattern SPLICE = Pattern.compile("\\\\[ \\t]*+\\r?\\n");

  /** An {@code #if} whose {@code #endif} is still to come. */
  private record Branch(Piece opening, boolean on, boolean settled) {}

  private final Macros macros = new Macros(this::constants);
  private final Header main;
  private final List<Piece> output = new ArrayList<>();

  /** Text that waits for the macros to change, since a call may go on past an {@code #if}. */
  private final List<Piece> unexpanded = new ArrayList<>();

  private final Set<Object> once = new HashSet<>();
  private final Map<String, Tokens> lexed = new HashMap<>();
  private @Nullable Macros constants;
  private int depth;
  private long tokensRead;

  private Preprocessor(Header main) {
    this.main = main;
  }

  /**
   * Returns a source's tokens, with its headers, and with its macros expanded.
   *
   * @param definitions directives that come before the first line
   * @throws dev.gamboa.device.BuildException naming the line of the first error
   */
  static List<Piece> run(String definitions, Header main) {
    Preprocessor preprocessor = new Preprocessor(main);
    preprocessor.new Reader(main, "the options").read(definitions);
    preprocessor.new Reader(main, main.name()).read(main.text());
    return preprocessor.output;
  }

  private Macros constants() {
    if (constants == null) {
      Preprocessor other = new Preprocessor(main);
      other.constants = constants = other.macros;
      other.new Reader(main, "")
          .read("#define GAMBOA_LONG(digits) digits##L\n" + Preludes.constants());
    }
    return constants;
  }

  /** Joins the lines that end in a backslash, and puts their breaks after the joined line. */
  private static String spliced(String text) {
    String[] parts = SPLICE.split(text, -1);
    StringBuilder joined = new StringBuilder();
    int breaks = 0;
    for (String part : parts) {
      int end = part.indexOf('\n');
      if (end < 0) {
        joined.append(part);
      } else {
        joined.append(part, 0, end).repeat('\n', breaks).append(part, end, part.length());
        breaks = 0;
      }
      breaks++;
    }
    return joined.toString();
  }

  private void flush() {
    List<Piece> pieces = macros.expand(unexpanded);
    unexpanded.clear();
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      String operand = piece.is("_Pragma") && i + 3 < pieces.size() ? pieces.get(i + 2).text() : "";
      if (operand.startsWith("\"")) {
        String text = StringUtils.unwrap(operand, '"').replaceAll("\\\\([\"\\\\])", "$1");
        output.add(
            pragma(
                piece,
                Tokens.of(text).all().stream()
                    .map(Token::text)
                    .map(word -> new Piece(word, piece.file(), piece.line(), 0, true, false))
                    .toList()));
        i += 3;
      } else {
        output.add(piece);
      }
    }
  }

  /** Of the pragmas, only the one for loops has macros in it. */
  private Piece pragma(Piece place, List<Piece> words) {
    boolean unrolls = !words.isEmpty() && words.getFirst().is("unroll");
    return place.with("#pragma " + Piece.spelling(unrolls ? macros.expand(words) : words));
  }

  /** Reads one file. */
  private final class Reader {
    private final Header header;
    private final Deque<Branch> branches = new ArrayDeque<>();
    private String file;
    private int lineShift;

    Reader(Header header, String file) {
      this.header = header;
      this.file = file;
    }

    void read(String text) {
      Tokens tokens = lexed.computeIfAbsent(text, _ -> Tokens.of(spliced(text)));
      List<Token> all = tokens.all();
      tokensRead += all.size();
      List<Piece> directive = new ArrayList<>();
      for (int i = 0, lineStart = 0; i < all.size(); i++) {
        Token token = all.get(i);
        Token previous = i == 0 ? null : all.get(i - 1);
        if (previous == null || previous.line() != token.line()) {
          lineStart = tokens.text().lastIndexOf('\n', token.start()) + 1;
        }
        boolean spaced = previous == null || previous.end() != token.start();
        int column = token.start() - lineStart + 1;
        Piece piece =
            new Piece(token.text(), file, token.line() + lineShift, column, spaced, false);
        if (token.text().startsWith("/*")) {
          throw piece.refusal("this comment is never closed");
        } else if (token.directive()) {
          directive.add(piece);
          if (i + 1 == all.size()
              || !all.get(i + 1).directive()
              || all.get(i + 1).opensDirective()) {
            obey(directive);
            directive = new ArrayList<>();
          }
        } else if (isOn()) {
          unexpanded.add(piece);
        }
      }
      flush();
      if (!branches.isEmpty()) {
        throw branches.getFirst().opening.refusal("this #if lacks its #endif");
      }
    }

    private boolean isOn() {
      return branches.isEmpty() || branches.getFirst().on;
    }

    private void obey(List<Piece> line) {
      if (line.size() == 1) {
        return;
      }
      Piece word = line.get(1);
      List<Piece> rest = line.subList(2, line.size());
      switch (word.text()) {
        case "if", "ifdef", "ifndef" -> {
          boolean on = isOn() && holds(word, rest);
          branches.push(new Branch(word, on, on || !isOn()));
        }
        case "elif", "else", "endif" -> {
          Branch last = branches.poll();
          if (last == null || (last.opening.is("else") && !word.is("endif"))) {
            throw word.refusal("this #" + word.text() + " has no #if");
          } else if (!word.is("endif")) {
            boolean on = !last.settled && holds(word, rest);
            branches.push(new Branch(word, on, on || last.settled));
          }
        }
        default -> {
          if (isOn()) {
            flush();
            act(word, rest);
          }
        }
      }
    }

    private boolean holds(Piece word, List<Piece> rest) {
      return switch (word.text()) {
        case "else" -> true;
        case "ifdef", "ifndef" -> macros.isDefined(nameIn(word, rest)) == word.is("ifdef");
        default -> Condition.holds(word, answered(macros.expandCondition(answered(rest))));
      };
    }

    /** Answers {@code __has_include}, and says no to the questions about a compiler. */
    private List<Piece> answered(List<Piece> line) {
      List<Piece> pieces = new ArrayList<>();
      for (int i = 0; i < line.size(); i++) {
        Piece piece = line.get(i);
        if (piece.text().startsWith("__has_") && i + 1 < line.size() && line.get(i + 1).is("(")) {
          List<Piece> operand = line.stream().skip(i + 2L).takeWhile(one -> !one.is(")")).toList();
          boolean found = piece.is("__has_include") && find(headerName(piece, operand)) != null;
          piece = piece.with(found ? "1" : "0");
          i += operand.size() + 2;
        }
        pieces.add(piece);
      }
      return pieces;
    }

    private void act(Piece word, List<Piece> rest) {
      switch (word.text()) {
        case "define" -> {
          var _ = nameIn(word, rest);
          macros.define(rest);
        }
        case "undef" -> macros.undefine(nameIn(word, rest));
        case "include" -> include(word, headerName(word, rest));
        case "error" -> throw word.refusal(Piece.spelling(rest));
        case "warning" -> output.add(word.with("#warning " + Piece.spelling(rest)));
        case "pragma" -> {
          String text = Piece.spelling(rest);
          if (text.equals("once")) {
            once.add(header.identity());
          } else if (text.matches("(push|pop)_macro\\b.*")) {
            throw word.refusal("#pragma " + text + " is not portable");
          } else {
            output.add(pragma(word, rest));
          }
        }
        case "line" -> renumber(word, macros.expand(rest));
        default -> {
          if (!StringUtils.isNumeric(word.text())) {
            throw word.refusal("#" + word.text() + " is not a directive of OpenCL C");
          }
          // As other preprocessors write it.
          renumber(word, rest.isEmpty() ? List.of(word) : List.of(word, rest.getFirst()));
        }
      }
    }

    private void renumber(Piece word, List<Piece> place) {
      if (place.isEmpty() || !place.getFirst().text().matches("[0-9]{1,9}")) {
        throw word.refusal("#line needs a number");
      }
      lineShift += Integer.parseInt(place.getFirst().text()) - word.line() - 1;
      file = place.size() > 1 ? StringUtils.strip(place.get(1).text(), "\"") : file;
    }

    private static String nameIn(Piece word, List<Piece> rest) {
      if (rest.isEmpty() || !rest.getFirst().isWord()) {
        throw word.refusal("#" + word.text() + " needs the name of a macro");
      }
      return rest.getFirst().text();
    }

    /** Returns it with its quotes or angle brackets. */
    private String headerName(Piece word, List<Piece> rest) {
      boolean fromMacro = !rest.isEmpty() && rest.getFirst().isWord();
      String name =
          Piece.spelling(fromMacro ? macros.expand(rest) : rest)
              .replaceFirst("^(\"[^\"]+\"|<[^>]+>).*|.*", "$1");
      if (name.isEmpty()) {
        throw word.refusal("a header's name belongs in quotes or in angle brackets");
      }
      return name;
    }

    private @Nullable Header find(String name) {
      return header.find(name.substring(1, name.length() - 1), name.startsWith("\""));
    }

    private void include(Piece word, String name) {
      Header found = find(name);
      if (found == null) {
        throw word.refusal("the header " + name + " is not found");
      } else if (++depth > MAX_DEPTH || tokensRead > MAX_TOKENS) {
        throw word.refusal("the headers nest too deeply, or come to too much text, at " + name);
      } else if (!once.contains(found.identity())) {
        new Reader(found, found.name()).read(found.text());
      }
      depth--;
    }
  }
}
