package dev.gamboa.internal.kernel.source;

import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Spells for C++ what its operators cannot give a vector: literals, casts, swizzles and {@code ?:}.
 * The types of {@code prelude-cuda-vectors.h} refuse each of these forms where it was missed here.
 */
final class Vectors {
  private static final Pattern SWIZZLE =
      Pattern.compile("[xyzw]{1,4}|[sS]\\p{XDigit}{1,16}|lo|hi|even|odd");

  /** These are members in C++ too. */
  private static final Pattern FIELD = Pattern.compile("[xyzw]|s[0-9a-f]");

  private static final List<String> HALVES = List.of("lo", "hi", "even", "odd");

  private final Outline outline;
  private final Code code;
  private final Edits edits;
  private final VectorNames names;
  private final BitSet swizzles = new BitSet();

  Vectors(Outline outline, Edits edits) {
    this.outline = outline;
    this.code = outline.code;
    this.edits = edits;
    this.names = new VectorNames(outline);
  }

  void rewrite() {
    names.refusePackedVectors(outline);
    for (int i = 0; i < code.size(); i++) {
      if (code.is(i, "{") && isInitializer(i)) {
        guardElements(i);
      } else if (outline.opensCast(i) && names.isType(i + 1, code.partner(i))) {
        rewriteCast(i, code.partner(i));
      } else if (code.is(i, "?")) {
        rewriteChoice(i);
      } else if (code.is(i - 1, ".", "->") && SWIZZLE.matcher(code.text(i)).matches()) {
        rewriteSwizzle(i);
      }
    }
  }

  /** Braces make C++ work out the operands from left to right, as OpenCL's compilers do. */
  private void rewriteCast(int opening, int closing) {
    int operand = closing + 1;
    if (code.is(operand, "(") && !outline.opensCast(operand)) {
      edits.replace(opening, "(gamboa_plain<");
      edits.replace(closing, ">");
      edits.replace(operand, "{gamboa_literal(),");
      edits.replace(code.partner(operand), "})");
    } else if (!code.is(operand, "{")) {
      edits.replace(opening, "+(gamboa_cast<");
      edits.replace(closing, code.is(operand, "!") ? ">) +" : ">)");
    }
  }

  /** A table of plain numbers holds no vector. */
  private boolean isInitializer(int brace) {
    if (!code.is(brace - 1, "=")) {
      return code.is(brace - 1, ")") && outline.opensCast(code.partner(brace - 1));
    }
    int word = brace - 2;
    while (code.isWord(word) || code.is(word, "]")) {
      if (outline.isScalarType(word)) {
        return false;
      }
      word = code.partner(word) - 1;
    }
    return !code.is(word, ".");
  }

  /** Where braces are left out, C gives each number one lane, and C++ would give it a vector. */
  private void guardElements(int brace) {
    for (int from = brace + 1, to; from < code.partner(brace); from = to + 1) {
      to = code.find(from, ",");
      int value = code.is(from, ".", "[") ? code.find(from, "=", ",") + 1 : from;
      if (value < to && code.is(value, "{")) {
        if (!code.is(value - 1, "=") || !isInitializer(value)) {
          guardElements(value);
        }
      } else if (value < to && !code.text(value).startsWith("\"")) {
        edits.wrap(value, to, "gamboa_element(", ")");
      }
    }
  }

  /** The new form serves a scalar condition too, but is no constant expression. */
  private void rewriteChoice(int question) {
    int from = question;
    while (!code.is(
            from - 1, "(", "[", "{", "}", ",", ";", "?", ":", "return", "else", "case", "do", "")
        && !code.assigns(from - 1)
        && !(code.is(from - 1, ")") && code.is(code.partner(from - 1) - 1, "if", "while", "for"))) {
      from = code.partner(from - 1);
    }
    if (!names.mayBeVector(from, question)) {
      return;
    }
    int to = question + 1;
    for (int open = 1; !code.is(to, ")", "]", "}", ";", ""); to = code.next(to)) {
      if (open == 0 && (code.is(to, ",", ":") || code.assigns(to))) {
        break;
      }
      open += code.is(to, "?") ? 1 : code.is(to, ":") ? -1 : 0;
    }
    edits.wrap(from, to, "gamboa_choose(", "; })");
    edits.replace(question, ", [&](bool gamboa_first) { return gamboa_first ?");
  }

  private void rewriteSwizzle(int at) {
    String name = code.text(at);
    boolean chained = swizzles.get(lastWordBefore(at - 1));
    if ((FIELD.matcher(name).matches() && !chained) || code.is(at - 2, "{", ",")) {
      return;
    }
    int start = startOfOperand(at - 2);
    if (chained || !names.isMember(name) || isVector(start, at - 1)) {
      swizzles.set(at);
      edits.replace(at, (isWritten(start, at + 1) ? "set(" : "get(") + picks(name) + "())");
    }
  }

  private int lastWordBefore(int end) {
    int at = end - 1;
    while (code.is(at, ")") && !code.isCallee(code.partner(at) - 1)) {
      at--;
    }
    return Math.max(0, at);
  }

  /** Of {@code a.b[i]}, only {@code b} tells. */
  private boolean isVector(int start, int end) {
    int last = end - 1;
    while (code.is(last, "]")) {
      last = code.partner(last) - 1;
    }
    return names.mayBeVector(code.isWord(last) ? last : start, end);
  }

  /** Finds the start of a name or a parenthesis with its calls, indexes and members. */
  private int startOfOperand(int last) {
    int at = code.partner(last);
    while (true) {
      boolean afterType = code.is(at - 1, ")") && outline.opensCast(code.partner(at - 1));
      if (code.is(at, "[") || (code.is(at, "(") && (code.isCallee(at - 1) || afterType))) {
        at = code.partner(at - 1);
      } else if (code.is(at - 1, ".", "->")) {
        at = code.partner(at - 2);
      } else {
        return at;
      }
    }
  }

  private boolean isWritten(int start, int end) {
    int from = start;
    int to = end;
    while (true) {
      if (code.is(to, ".")) {
        to += 2;
      } else if (code.is(to, ")") && code.partner(to) == from - 1 && !code.isCallee(from - 2)) {
        from--;
        to++;
      } else {
        return code.assigns(to) || code.is(to, "++", "--") || code.is(from - 1, "++", "--");
      }
    }
  }

  private static String picks(String name) {
    if (HALVES.contains(name)) {
      return "gamboa_half_of<" + HALVES.indexOf(name) + ">";
    }
    boolean numbered = name.matches("[sS].*");
    return name.chars()
        .skip(numbered ? 1 : 0)
        .mapToObj(
            lane -> Integer.toString(numbered ? Character.digit(lane, 16) : "xyzw".indexOf(lane)))
        .collect(Collectors.joining(", ", "gamboa_picks<", ">"));
  }
}
