package dev.gamboa.reliability;

import static dev.gamboa.reliability.Scalar.FLOAT;
import static dev.gamboa.reliability.Scalar.INT;
import static dev.gamboa.reliability.Scalar.LONG;
import static dev.gamboa.reliability.Scalar.ULONG;

import dev.gamboa.reliability.RandomExpressions.Expression;
import java.util.Arrays;
import java.util.Random;
import java.util.StringJoiner;
import org.apache.commons.lang3.StringUtils;

/**
 * Makes expressions over vectors of every type and width whose value OpenCL C defines, and takes a
 * scalar from each. They read the variables of {@link RandomExpressions}.
 */
final class RandomVectors {
  private static final Scalar[] TYPES = Scalar.values();
  private static final int[] WIDTHS = {2, 3, 4, 8, 16};
  private static final String[] MODES = {"", "_rte", "_rtz", "_rtp", "_rtn"};

  private final Random random;

  RandomVectors(Random random) {
    this.random = random;
  }

  Expression next() {
    Scalar type = pick(TYPES);
    int width = width();
    String vector = of(type, width, 2);
    String lane = ".s" + Integer.toHexString(random.nextInt(width));
    return switch (random.nextInt(12)) {
      case 0 ->
          new Expression("sizeof(%s == %s)".formatted(literal(type, width), scalar(type)), ULONG);
      case 1 -> new Expression("%s(%s)".formatted(one("any all"), of(mask(type), width, 1)), INT);
      case 2 -> type.isReal() ? geometric(type) : new Expression(vector + lane, type);
      default -> new Expression(vector + lane, type);
    };
  }

  /** The lanes are small whole numbers, so that no sum cancels an error into view. */
  private Expression geometric(Scalar type) {
    int width = 2 + random.nextInt(3);
    String a = "convert_%s%s(%s)".formatted(type, width, of(Scalar.CHAR, width, 0));
    String b = "convert_%s%s(%s)".formatted(type, width, of(Scalar.CHAR, width, 0));
    String form =
        one(
            "dot(%s,%s) length(%s) distance(%s,%s) normalize(%s).y"
                + (width > 2 ? " cross(%s,%s).y" : ""));
    return new Expression(form.formatted(a, b), type, 8);
  }

  /** Returns an expression that a selector can follow. */
  private String of(Scalar type, int width, int depth) {
    if (depth == 0) {
      return literal(type, width);
    }
    String a = below(type, width, depth);
    return switch (random.nextInt(9)) {
      case 0 -> swizzle(type, width, depth);
      case 1 -> conversion(type, width, depth);
      case 2 ->
          (random.nextBoolean() ? "(%3$s ? %1$s : %2$s)" : "select(%s, %s, %s)")
              .formatted(a, below(type, width, depth), below(mask(type), width, depth));
      case 3 -> type == mask(type) ? test(type, width, depth) : a;
      default -> type.isReal() ? ofReals(a, type, width, depth) : ofIntegers(a, type, width, depth);
    };
  }

  private String below(Scalar type, int width, int depth) {
    return of(type, width, random.nextInt(3) == 0 ? depth - 1 : 0);
  }

  private String literal(Scalar type, int width) {
    if (random.nextInt(8) == 0) {
      return "((%s%s)%s)".formatted(type, width, scalar(type));
    }
    StringJoiner parts = new StringJoiner(", ", "(" + type + width + ")(", ")");
    for (int left = width; left > 0; ) {
      int part = width();
      part = part < width && part <= left ? part : 1;
      parts.add(part == 1 ? scalar(type) : literal(type, part));
      left -= part;
    }
    return parts.toString();
  }

  private String scalar(Scalar type) {
    return random.nextInt(3) == 0
        ? "(%s)%s%s".formatted(type, one("a_ b_"), TYPES[random.nextInt(8)])
        : one("a_ b_") + type;
  }

  private String swizzle(Scalar type, int width, int depth) {
    if (width % 2 == 0 && width < 16 && random.nextBoolean()) {
      return below(type, 2 * width, depth) + one(".lo .hi .even .odd");
    }
    int from = width();
    boolean letters = from <= 4 && width <= 4 && random.nextBoolean();
    StringBuilder text =
        new StringBuilder(below(type, from, depth)).append(letters ? "." : one(".s .S"));
    random
        .ints(width, 0, from)
        .forEach(i -> text.append((letters ? "xyzw" : "0123456789aBcDeF").charAt(i)));
    return text.toString();
  }

  /** Only an integer's bits are known well enough to be read as another type. */
  private String conversion(Scalar type, int width, int depth) {
    Scalar from = pick(TYPES);
    int lanes = width * type.bits / from.bits;
    if (!from.isReal() && width != 3 && lanes >= 2 && lanes <= 16 && random.nextInt(3) == 0) {
      return "as_%s%s(%s)".formatted(type, width, below(from, lanes, depth));
    }
    String saturation = type.isReal() ? "" : from.isReal() ? "_sat" : pick("", "_sat");
    return "convert_%s%s%s%s(%s)"
        .formatted(type, width, saturation, pick(MODES), below(from, width, depth));
  }

  private String test(Scalar result, int width, int depth) {
    Scalar type =
        pick(Arrays.stream(TYPES).filter(any -> any.bits == result.bits).toArray(Scalar[]::new));
    String a = below(type, width, depth);
    return switch (random.nextInt(type.isReal() ? 5 : 3)) {
      case 0 -> "(!%s)".formatted(a);
      case 1, 2 ->
          "(%s %s %s)".formatted(a, one("< <= > >= == != && ||"), operand(type, width, depth));
      case 3 -> "%s(%s)".formatted(one("isnan isinf isfinite isnormal"), a);
      default ->
          "%s(%s, %s)"
              .formatted(
                  one("isequal isnotequal isless islessgreater isunordered"),
                  a,
                  below(type, width, depth));
    };
  }

  private String operand(Scalar type, int width, int depth) {
    return random.nextInt(3) == 0 ? scalar(type) : below(type, width, depth);
  }

  /** A signed sum or product must not overflow. */
  private String ofIntegers(String a, Scalar type, int width, int depth) {
    String b = below(type, width, depth);
    String either = operand(type, width, depth);
    return switch (random.nextInt(9)) {
      case 0 -> "(%s %s %s)".formatted(either, one(type.isUnsigned() ? "+ - *" : "& | ^"), a);
      case 1 -> "(%s %s (%s & (%s)126 | (%4$s)1))".formatted(a, one("/ %"), b, type);
      case 2 -> "(%s %s %s)".formatted(a, one("<< >>"), pick(either, "small", "3", "9"));
      case 3 -> "(%s%s)".formatted(type.isUnsigned() ? one("- ~ +") : "~", a);
      case 4 -> "%s(%s)".formatted(one("clz popcount"), a);
      case 5 -> "%s(%s, %s)".formatted(one("min max"), a, either);
      case 6 -> "%s(%s, %s)".formatted(one("add_sat sub_sat hadd rhadd mul_hi rotate"), a, b);
      case 7 -> "%s(%s, %s, %s)".formatted(one("mad_sat bitselect"), a, b, literal(type, width));
      default ->
          type.isUnsigned()
              ? one("abs(%s) abs_diff(%s,%s)")
                  .formatted(literal(type.signed(), width), literal(type.signed(), width))
              : "clamp(%s, (%s)(small & 15), (%2$s)100)".formatted(a, type);
    };
  }

  private String ofReals(String a, Scalar type, int width, int depth) {
    String either = operand(type, width, depth);
    return switch (random.nextInt(7)) {
      case 0, 1 -> "(%s %s %s)".formatted(either, one("+ - *"), a);
      case 2 -> "%s(%s)".formatted(one("ceil floor trunc rint round fabs sign"), a);
      case 3 -> "%s(%s, %s)".formatted(one("fmod fdim nextafter"), a, below(type, width, depth));
      case 4 -> "step(%s, %s)".formatted(either, a);
      case 5 -> "ldexp(%s, small)".formatted(a);
      default -> "clamp(%s, (%s)0.25, (%2$s)(small & 7) + 1)".formatted(a, type);
    };
  }

  /** Returns the type of a comparison's lanes. */
  private static Scalar mask(Scalar type) {
    return !type.isReal() ? type.signed() : type == FLOAT ? INT : LONG;
  }

  private int width() {
    return WIDTHS[random.nextInt(WIDTHS.length)];
  }

  private String one(String words) {
    return pick(StringUtils.split(words));
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
