package dev.gamboa.internal.kernel.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The macros of one source, and their expansion by the rules of C. */
final class Macros {
  /** These bound the memory and the stack that a few lines of macros can ask for. */
  private static final int MAX_GROWTH = 64 << 20;

  private static final int MAX_NESTING = 256;

  /** One without parameters is used without parentheses. */
  private record Macro(@Nullable List<String> parameters, boolean variadic, List<Piece> body) {}

  /** The value is null after {@code #undef}. */
  private final Map<String, @Nullable Macro> defined = new HashMap<>();

  private final Set<String> expanding = new HashSet<>();

  /** Only conditions see these, since each compiler has its own spelling of them. */
  private final Supplier<Macros> constants;

  private boolean inCondition;
  private long growth;
  private int nesting;
  private int counter;

  Macros(Supplier<Macros> constants) {
    this.constants = constants;
  }

  /** Takes what follows {@code #define}, which begins with a name. */
  void define(List<Piece> line) {
    Piece name = line.getFirst();
    if (line.size() == 1 || !line.get(1).is("(") || line.get(1).spaced()) {
      defined.put(name.text(), new Macro(null, false, line.subList(1, line.size())));
      return;
    }
    List<String> parameters = new ArrayList<>();
    int at = 2;
    for (; at < line.size() && !line.get(at).is(")"); at++) {
      Piece piece = line.get(at);
      if (piece.isWord() || (piece.is("...") && !line.get(at - 1).isWord())) {
        parameters.add(piece.isWord() ? piece.text() : "__VA_ARGS__");
      } else if (!piece.is(",") && !piece.is("...")) {
        throw piece.refusal("the macro " + name.text() + " has the parameter " + piece.text());
      }
    }
    if (at == line.size()) {
      throw name.refusal("the parameters of the macro " + name.text() + " lack their )");
    }
    List<Piece> body = line.subList(at + 1, line.size());
    defined.put(name.text(), new Macro(parameters, line.get(at - 1).is("..."), body));
  }

  void undefine(String name) {
    defined.put(name, null);
  }

  boolean isDefined(String name) {
    return find(name, true) != null || name.matches("__(LINE|FILE|COUNTER)__|__has_include");
  }

  private @Nullable Macro find(String name, boolean withConstants) {
    return (withConstants && !defined.containsKey(name) ? constants.get() : this).defined.get(name);
  }

  /** Expands what follows {@code #if}, where {@code defined} is an operator. */
  List<Piece> expandCondition(List<Piece> line) {
    inCondition = true;
    List<Piece> expanded = expand(line);
    inCondition = false;
    return expanded;
  }

  List<Piece> expand(List<Piece> input) {
    if (++nesting > MAX_NESTING && !input.isEmpty()) {
      throw input.getFirst().refusal("macro calls nest more than " + MAX_NESTING + " deep");
    }
    Deque<Piece> rest = new ArrayDeque<>(input);
    List<Piece> output = new ArrayList<>();
    for (Piece piece = next(rest); piece != null; piece = next(rest)) {
      Macro macro = piece.isWord() && !piece.spent() ? find(piece.text(), inCondition) : null;
      if (inCondition && piece.is("defined")) {
        output.add(piece.with(isDefined(operandOf(piece, rest)) ? "1" : "0"));
      } else if (macro == null || (macro.parameters != null && !skip("(", rest))) {
        output.add(withOwnValue(piece));
      } else {
        List<Piece> result = substituted(macro, piece, rest);
        // An empty piece marks where the macro may be used again.
        rest.push(new Piece("", piece.text(), 0, 0, false, false));
        expanding.add(piece.text());
        for (int i = result.size() - 1; i >= 0; i--) {
          Piece one = result.get(i);
          boolean spaced = i == 0 ? piece.spaced() : one.spaced();
          rest.push(new Piece(one.text(), piece.file(), piece.line(), 0, spaced, one.spent()));
        }
      }
    }
    nesting--;
    return output;
  }

  private Piece withOwnValue(Piece piece) {
    return switch (piece.text()) {
      case "__LINE__" -> piece.with(Integer.toString(piece.line()));
      case "__FILE__" -> piece.with(quoted(piece.file()));
      case "__COUNTER__" -> piece.with(Integer.toString(counter++));
      default -> piece;
    };
  }

  private @Nullable Piece peek(Deque<Piece> rest) {
    while (!rest.isEmpty() && rest.getFirst().is("")) {
      expanding.remove(rest.pop().file());
    }
    return rest.peek();
  }

  private @Nullable Piece next(Deque<Piece> rest) {
    Piece one = peek(rest) == null ? null : rest.pop();
    return one != null && expanding.contains(one.text())
        ? new Piece(one.text(), one.file(), one.line(), one.column(), one.spaced(), true)
        : one;
  }

  private boolean skip(String text, Deque<Piece> rest) {
    Piece first = peek(rest);
    return first != null && first.is(text) && rest.poll() != null;
  }

  private String operandOf(Piece operator, Deque<Piece> rest) {
    boolean enclosed = skip("(", rest);
    Piece name = next(rest);
    if (name == null || !name.isWord() || (enclosed && !skip(")", rest))) {
      throw operator.refusal("defined needs the name of a macro");
    }
    return name.text();
  }

  private List<List<Piece>> arguments(Piece call, int count, boolean variadic, Deque<Piece> rest) {
    List<List<Piece>> arguments = new ArrayList<>(List.of(new ArrayList<>()));
    for (int depth = 0; depth > 0 || !skip(")", rest); ) {
      Piece piece = next(rest);
      if (piece == null) {
        throw call.refusal("the arguments of the macro " + call.text() + " lack their )");
      } else if (depth == 0 && piece.is(",") && !(variadic && arguments.size() == count)) {
        arguments.add(new ArrayList<>());
      } else {
        depth += piece.is("(") ? 1 : piece.is(")") ? -1 : 0;
        arguments.getLast().add(piece);
      }
    }
    if (variadic && arguments.size() == count - 1) {
      arguments.add(List.of());
    } else if (arguments.size() != count && !(count == 0 && arguments.equals(List.of(List.of())))) {
      throw call.refusal(
          "the macro %s takes %s arguments, not %s"
              .formatted(call.text(), count, arguments.size()));
    }
    return arguments;
  }

  private List<Piece> substituted(Macro macro, Piece call, Deque<Piece> rest) {
    List<String> names = macro.parameters == null ? List.of() : macro.parameters;
    List<List<Piece>> arguments =
        macro.parameters == null ? List.of() : arguments(call, names.size(), macro.variadic, rest);
    Map<Integer, List<Piece>> expanded = new HashMap<>();
    List<Piece> body = macro.body;
    List<Piece> result = new ArrayList<>();
    boolean nothingOnTheLeft = true;
    for (int i = 0; i < body.size(); i++) {
      boolean pastes = body.get(i).is("##") && i + 1 < body.size();
      Piece piece = body.get(pastes ? ++i : i);
      String following = i + 1 < body.size() ? body.get(i + 1).text() : "";
      int index = names.indexOf(piece.text());
      List<Piece> part = List.of(piece);
      if (piece.is("#") && names.contains(following)) {
        part = List.of(piece.with(quoted(Piece.spelling(arguments.get(names.indexOf(following))))));
        i++;
      } else if (index >= 0 && (pastes || following.equals("##"))) {
        part = arguments.get(index);
      } else if (index >= 0) {
        part = expanded.computeIfAbsent(index, key -> expand(arguments.get(key)));
      }
      boolean joins = pastes && !nothingOnTheLeft;
      if (joins && macro.variadic && index == names.size() - 1 && result.getLast().is(",")) {
        // GNU's way to drop a comma before no arguments.
        joins = false;
        result.subList(result.size() - (part.isEmpty() ? 1 : 0), result.size()).clear();
      }
      nothingOnTheLeft = part.isEmpty() && !joins;
      for (int k = 0; k < part.size(); k++) {
        Piece one = part.get(k);
        if (k == 0) {
          one =
              joins
                  ? pasted(result.removeLast(), one, call)
                  : new Piece(one.text(), "", 0, 0, piece.spaced(), one.spent());
        }
        result.add(one);
        growth += one.text().length() + 8;
      }
      if (++growth > MAX_GROWTH) {
        throw call.refusal("the macros expand to too much text, at " + call.text());
      }
    }
    return result;
  }

  private static Piece pasted(Piece left, Piece right, Piece call) {
    String text = left.text() + right.text();
    if (Tokens.of(text).all().size() != 1) {
      throw call.refusal(
          "## in the macro " + call.text() + " makes " + text + ", which is no token");
    }
    return left.with(text);
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
