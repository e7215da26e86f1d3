package dev.gamboa.internal.kernel.source;

import dev.gamboa.internal.kernel.source.Outline.Function;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Tells {@code __local} on a variable from {@code __local} on what a pointer points to. CUDA's and
 * HIP's {@code __shared__} always means the first, and their pointers have no address space.
 */
final class AddressSpaces {
  /** No type is this long, and a bound keeps the search linear. */
  private static final int LONGEST_TYPE = 64;

  private final Outline outline;
  private final Code code;
  private final Edits edits;

  /** The qualifier, and the typedefs that leave it open what it will be put on. */
  private final Set<String> qualifiers = new HashSet<>(Set.of("__local", "local"));

  /** Each word that makes a pointer parameter {@code __local}. */
  private final Set<String> localWords = new HashSet<>(qualifiers);

  /** The tokens in the outermost block of a kernel. */
  private final BitSet outermost = new BitSet();

  AddressSpaces(Outline outline, Edits edits) {
    this.outline = outline;
    this.code = outline.code;
    this.edits = edits;
    for (Function function : outline.functions) {
      if (function.kernel() && function.defined()) {
        for (int i = function.body() + 1; !code.is(i, "}"); i = code.next(i)) {
          outermost.set(i);
        }
      }
    }
  }

  boolean isLocal(int from, int to) {
    return IntStream.range(from, to).anyMatch(i -> localWords.contains(code.text(i)));
  }

  void rewrite() {
    int parentheses = 0;
    for (int i = 0; i < code.size(); i++) {
      switch (code.text(i)) {
        case "(" -> parentheses++;
        case ")" -> parentheses--;
        case "global", "__global", "private", "__private" -> edits.replace(i, "");
        // C++ lets const be said only once.
        case "constant", "__constant" ->
            edits.replace(i, isBeside(i, "const", "__const", "__const__") ? "" : "const");
        default -> {
          if (localWords.contains(code.text(i))) {
            rewriteLocal(i, parentheses > 0);
          }
        }
      }
    }
  }

  private void rewriteLocal(int at, boolean inParentheses) {
    boolean keyword = code.is(at, "local", "__local");
    boolean open = qualifiers.contains(code.text(at));
    if (keyword) {
      edits.replace(at, "");
    }
    int end = at + 1;
    while (end < at + LONGEST_TYPE && (code.isWord(end) || code.is(end, "{"))) {
      end = code.isAttribute(end) ? code.afterAttributes(end) : code.next(end);
    }
    List<Integer> names = inParentheses ? List.of() : outline.declarators(at);
    boolean pointer = isPointer(end);
    if (isBeside(at, "typedef")) {
      for (int name : names) {
        localWords.add(code.text(name));
        if (open && !pointer) {
          qualifiers.add(code.text(name));
        }
      }
    } else if (open && !names.isEmpty()) {
      declare(at, end, pointer);
    }
  }

  private void declare(int at, int end, boolean pointer) {
    for (int i = code.find(end, ",", ";", "{"); code.is(i, ","); i = code.find(i + 1, ",", ";")) {
      if (isPointer(i + 1) != pointer) {
        throw code.refusal(
            at, "declare __local pointers and __local variables in separate statements");
      }
    }
    if (!pointer && !outermost.get(at)) {
      throw code.refusal(at, "a __local variable belongs in the outermost block of a kernel");
    } else if (!pointer) {
      // After a star, the qualifier is on the pointer itself.
      int first = at;
      while (code.isWord(first - 1) || code.is(first - 1, "*")) {
        first--;
      }
      edits.wrap(first, at + 1, "__shared__", "");
    }
  }

  private boolean isPointer(int at) {
    return code.is(at, "*") || (code.is(at, "(") && code.is(at + 1, "*"));
  }

  private boolean isBeside(int at, String... words) {
    for (int step : new int[] {-1, 1}) {
      for (int i = at + step; code.isWord(i) && Math.abs(i - at) < LONGEST_TYPE; i += step) {
        if (code.is(i, words)) {
          return true;
        }
      }
    }
    return false;
  }
}
