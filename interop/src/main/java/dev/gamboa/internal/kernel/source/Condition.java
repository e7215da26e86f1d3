package dev.gamboa.internal.kernel.source;

import java.math.BigInteger;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Evaluates what follows {@code #if}, once its macros are expanded. */
final class Condition {
  private static final int MAX_NESTING = 256;

  /** The binary operators, from those that bind least. */
  private static final List<String> LEVELS =
      List.of(
          " || ",
          " && ",
          " | ",
          " ^ ",
          " & ",
          " == != ",
          " < > <= >= ",
          " << >> ",
          " + - ",
          " * / % ");

  private static final Pattern INTEGER =
      Pattern.compile("(?i)(?:0x([\\da-f]+)|0b([01]+)|(0[0-7]*)|([1-9]\\d*))(u?l{0,2}|l{1,2}u)");
  private static final int[] RADIXES = {16, 2, 8, 10};
  private static final Pattern CHARACTER =
      Pattern.compile("'(?:\\\\x(\\p{XDigit}{1,2})|\\\\([0-7]{1,3})|\\\\(.)|(.))'");

  private record Value(long bits, boolean unsigned) {
    static Value of(boolean truth) {
      return new Value(truth ? 1 : 0, false);
    }
  }

  private final Piece directive;
  private final List<Piece> pieces;
  private int at;
  private int nesting;

  private Condition(Piece directive, List<Piece> pieces) {
    this.directive = directive;
    this.pieces = pieces;
  }

  static boolean holds(Piece directive, List<Piece> pieces) {
    Condition condition = new Condition(directive, pieces);
    boolean holds = condition.choice(true).bits != 0;
    condition.expect("");
    return holds;
  }

  private String peek() {
    return at < pieces.size() ? pieces.get(at).text() : "";
  }

  private void expect(String text) {
    if (!peek().equals(text)) {
      throw unreadable(peek());
    }
    at++;
  }

  private RuntimeException unreadable(String text) {
    return directive.refusal(
        text.isEmpty()
            ? "the condition ends too soon"
            : "the condition cannot have " + text + " here");
  }

  private void descend() {
    if (++nesting > MAX_NESTING) {
      throw directive.refusal("the condition nests too deeply");
    }
  }

  /** An operand that is not {@code live} is read, but may divide by zero. */
  private Value choice(boolean live) {
    descend();
    Value value = binary(0, live);
    if (peek().equals("?")) {
      at++;
      Value first = choice(live && value.bits != 0);
      expect(":");
      Value second = choice(live && value.bits == 0);
      value =
          new Value(value.bits != 0 ? first.bits : second.bits, first.unsigned || second.unsigned);
    }
    nesting--;
    return value;
  }

  private Value binary(int level, boolean live) {
    if (level == LEVELS.size()) {
      return unary(live);
    }
    Value left = binary(level + 1, live);
    while (LEVELS.get(level).contains(" " + peek() + " ")) {
      String operator = pieces.get(at++).text();
      boolean decided = operator.equals(left.bits != 0 ? "||" : "&&");
      Value right = binary(level + 1, live && !decided);
      boolean byZero = right.bits == 0 && operator.matches("[/%]");
      if (byZero && live) {
        throw directive.refusal("the condition divides by zero");
      }
      left = byZero ? left : apply(operator, left, right);
    }
    return left;
  }

  private static Value apply(String operator, Value left, Value right) {
    long a = left.bits;
    long b = right.bits;
    boolean unsigned = left.unsigned || right.unsigned;
    int order = unsigned ? Long.compareUnsigned(a, b) : Long.compare(a, b);
    return switch (operator) {
      case "||" -> Value.of(a != 0 || b != 0);
      case "&&" -> Value.of(a != 0 && b != 0);
      case "==" -> Value.of(order == 0);
      case "!=" -> Value.of(order != 0);
      case "<" -> Value.of(order < 0);
      case ">" -> Value.of(order > 0);
      case "<=" -> Value.of(order <= 0);
      case ">=" -> Value.of(order >= 0);
      case "<<" -> new Value(a << b, left.unsigned);
      case ">>" -> new Value(left.unsigned ? a >>> b : a >> b, left.unsigned);
      case "|" -> new Value(a | b, unsigned);
      case "^" -> new Value(a ^ b, unsigned);
      case "&" -> new Value(a & b, unsigned);
      case "+" -> new Value(a + b, unsigned);
      case "-" -> new Value(a - b, unsigned);
      case "*" -> new Value(a * b, unsigned);
      case "/" -> new Value(unsigned ? Long.divideUnsigned(a, b) : a / b, unsigned);
      default -> new Value(unsigned ? Long.remainderUnsigned(a, b) : a % b, unsigned);
    };
  }

  private Value unary(boolean live) {
    String text = peek();
    at++;
    if (text.equals("(")) {
      Value inner = choice(live);
      expect(")");
      return inner;
    } else if (!text.matches("[-+~!]")) {
      return literal(text);
    }
    descend();
    Value operand = unary(live);
    nesting--;
    return switch (text) {
      case "-" -> new Value(-operand.bits, operand.unsigned);
      case "~" -> new Value(~operand.bits, operand.unsigned);
      case "!" -> Value.of(operand.bits == 0);
      default -> operand;
    };
  }

  private Value literal(String text) {
    Matcher integer = INTEGER.matcher(text);
    for (int i = 0; i < RADIXES.length && integer.matches(); i++) {
      if (integer.group(i + 1) != null) {
        long bits = new BigInteger(integer.group(i + 1), RADIXES[i]).longValue();
        return new Value(bits, bits < 0 || StringUtils.containsAny(integer.group(5), "uU"));
      }
    }
    Matcher character = CHARACTER.matcher(text);
    if (character.matches()) {
      return new Value((byte) codeOf(character), false);
    } else if (text.matches("[A-Za-z_]\\w*")) {
      return Value.of(false);
    }
    throw unreadable(text);
  }

  private static int codeOf(Matcher character) {
    if (character.group(1) != null) {
      return Integer.parseInt(character.group(1), 16);
    } else if (character.group(2) != null) {
      return Integer.parseInt(character.group(2), 8);
    } else if (character.group(3) != null) {
      return StringUtils.replaceChars(character.group(3), "abfnrtv", "\7\b\f\n\r\t\13").charAt(0);
    }
    return character.group(4).charAt(0);
  }
}
