package dev.gamboa.internal.kernel.source;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Steers the few types, literals and operators that OpenCL C and C++ read differently. */
final class Expressions {
  private static final Pattern LONG_LITERAL =
      Pattern.compile("(0[xX]\\p{XDigit}+|0[bB][01]+|\\d+)([uU]?)(?:ll|LL|[lL])([uU]?)");
  private static final Pattern HIGH_CHARACTER =
      Pattern.compile("'\\\\(x0*[89a-fA-F]\\p{XDigit}|[23][0-7]{2})'");
  private static final Pattern SAFE_COUNT = Pattern.compile("([12]?\\d|3[01])[uU]?");

  /** What shows whether an operand was promoted to {@code int}. */
  private static final Pattern SEES_WIDTH =
      BuiltIns.anyOf(
          """
          abs(_diff)? clz popcount rotate r?hadd (add|sub|mad)_sat m(ul|ad)_hi upsample (bit)?select any all
          min max clamp as_\\w+
          """);

  private final Outline outline;
  private final Code code;
  private final Edits edits;

  Expressions(Outline outline, Edits edits) {
    this.outline = outline;
    this.code = outline.code;
    this.edits = edits;
  }

  /** {@code long long} has 128 bits in OpenCL C, and plain {@code char} no sign on Arm. */
  void rewriteTypesAndLiterals() {
    for (int i = 0; i < code.size(); i++) {
      String text = code.text(i);
      if (text.equals("long") && code.is(i - 1, "long")) {
        edits.replace(i, "");
      } else if (text.equals("char") && code.is(i - 1, "signed", "unsigned")) {
        edits.replace(i - 1, "");
        edits.replace(i, code.is(i - 1, "signed") ? "char" : "uchar");
      } else if (text.startsWith("'") && text.endsWith("'")) {
        edits.replace(i, (HIGH_CHARACTER.matcher(text).matches() ? "(+(char)" : "(+") + text + ")");
      } else if (Character.isDigit(text.charAt(0))) {
        Matcher literal = LONG_LITERAL.matcher(text);
        if (literal.matches()) {
          edits.replace(i, literal.replaceAll("GAMBOA_LONG($1$2$3)"));
        }
      }
    }
  }

  void rewriteForCpp() {
    Set<String> overloaded =
        outline.functions.stream()
            .filter(outline::isOverloadable)
            .map(function -> code.text(function.name()))
            .collect(Collectors.toSet());
    for (int i = 0; i < code.size(); i++) {
      if (code.is(i, "<<", ">>", "<<=", ">>=")) {
        maskCount(i);
      } else if (code.is(i, "sizeof") && code.is(i + 1, "!")) {
        edits.append(i, "+");
      } else if (code.is(i, "(") && code.isWord(i - 1)) {
        String callee = code.text(i - 1);
        if (callee.equals("sizeof")) {
          promote(i + 1, code.partner(i));
        } else if (code.is(i - 1, "typeof", "__typeof", "__typeof__", "vec_step")) {
          rewriteTypeOf(i, callee.equals("vec_step") ? "gamboa_step<" : "gamboa_typeof<");
        } else if (overloaded.contains(callee) || SEES_WIDTH.matcher(callee).matches()) {
          for (int from = i + 1; from < code.partner(i); from = code.find(from, ",") + 1) {
            promote(from, code.find(from, ","));
          }
        }
      }
      if (code.is(i, "(") && code.is(code.next(i), "{") && outline.opensCast(i)) {
        rewriteCompoundLiteral(i);
      }
    }
  }

  /** OpenCL C takes a count modulo the width. A small literal needs no help. */
  private void maskCount(int at) {
    boolean assigns = code.assigns(at);
    boolean alone =
        assigns ? code.is(at + 2, ";", ")", ",") : !code.is(at + 2, "+", "-", "*", "/", "%", "[");
    if (!(alone && SAFE_COUNT.matcher(code.text(at + 1)).matches())) {
      edits.append(at, assigns ? "gamboa_count() =" : "gamboa_shift " + code.text(at));
    }
  }

  /** NVRTC has only {@code decltype}, which takes no type. */
  private void rewriteTypeOf(int opening, String template) {
    boolean type = outline.beginsType(opening + 1);
    edits.replace(opening - 1, template);
    edits.replace(opening, type ? "" : "decltype(");
    edits.replace(code.partner(opening), type ? ">" : ")>");
    promote(opening + 1, code.partner(opening));
  }

  /** NVRTC has none, but C++ has a form that means the same unless it is an array. */
  private void rewriteCompoundLiteral(int opening) {
    int closing = code.partner(opening);
    if (!code.is(closing - 1, "]")) {
      edits.replace(opening, "(gamboa_same<");
      edits.replace(closing, ">");
      edits.append(code.partner(closing + 1), ")");
    }
  }

  /** In C a comparison is an {@code int}, and {@code ?:} gives at least that. */
  private void promote(int from, int to) {
    int first = from;
    int end = to;
    while (first < end) {
      int comma = code.find(first, ",");
      if (comma < end) {
        first = comma + 1;
      } else if (code.is(first, "(") && code.next(first) == end) {
        first++;
        end--;
      } else {
        break;
      }
    }
    boolean narrow = code.is(first, "!");
    for (int i = first; i < end && !code.is(i - 1, "?"); i = code.next(i)) {
      if (code.assigns(i)) {
        return;
      }
      narrow |= code.is(i, "?", "<", ">", "<=", ">=", "==", "!=", "&&", "||");
    }
    if (narrow) {
      edits.wrap(from, to, "+(", ")");
    }
  }
}
