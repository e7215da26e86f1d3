package dev.gamboa.internal.backend.opencl;

import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.spi.Parameter.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Asks the compiler about a typedef or struct, of which OpenCL tells only the name. The answer
 * comes back as the required group size of empty kernels, so nothing has to run.
 */
final class TypeProbe {
  private static final Pattern TYPE = Pattern.compile("((?:(?:struct|union|enum) )?\\w+) \\w*");
  private static final Pattern POINTER = Pattern.compile("(?!void\\b)(\\w+) ?\\* \\w*");

  /** Small enough that the groups are within every device's limits. */
  private static final int RADIX = 8;

  /** Five digits of the size, and then the class of type. */
  private static final int DIGITS = 6;

  private static final List<Kind> KINDS = List.of(Kind.STRUCT, Kind.INTEGER, Kind.FLOATING);

  private TypeProbe() {}

  /** Returns the name of a value's type or a pointer's target, if that is all that is known. */
  static @Nullable String unknownTypeOf(Parameter parameter) {
    boolean pointer = parameter.kind().isPointer();
    Matcher type = (pointer ? POINTER : TYPE).matcher(parameter.declaration());
    boolean unknown =
        pointer
            ? parameter.element() == null
            : parameter.kind() == Kind.VALUE && parameter.size() == 0;
    return unknown && type.matches() ? type.group(1) : null;
  }

  /** Completes a parameter with what was measured of its {@link #unknownTypeOf}. */
  static Parameter complete(Parameter parameter, Parameter measured) {
    Parameter whole = parameter.kind().isPointer() ? parameter : measured;
    return new Parameter(
        whole.kind(), whole.size(), parameter.declaration(), measured.element(), parameter.name());
  }

  /** Returns the kernels to put after the source. */
  static String kernelsFor(List<String> types) {
    StringBuilder text = new StringBuilder("\n");
    for (int i = 0; i < types.size(); i++) {
      List<String> digits = new ArrayList<>();
      for (int unit = 1; digits.size() < DIGITS - 1; unit *= RADIX) {
        digits.add("sizeof(" + types.get(i) + ") / " + unit + " % " + RADIX);
      }
      // As in GCC, 1 to 4 are the integers and 8 is floating point.
      String typeClass = "__builtin_classify_type(*(" + types.get(i) + " *) 0)";
      digits.add("(%1$s == 8 ? 2 : %1$s >= 1 && %1$s <= 4)".formatted(typeClass));
      for (int digit = 0; digit < DIGITS; digit += 2) {
        text.append(
            String.format(
                Locale.ROOT,
                "__kernel __attribute__((reqd_work_group_size(1 + %s, 1 + %s, 1))) void gamboa_type_%d_%d(void) {}\n",
                digits.get(digit),
                digits.get(digit + 1),
                i,
                digit));
      }
    }
    return text.toString();
  }

  /** Reads the answers from a program built with {@link #kernelsFor}. */
  static Map<String, Parameter> read(List<String> types, BackendProgram probe) {
    Map<String, Parameter> measured = new HashMap<>();
    for (int i = 0; i < types.size(); i++) {
      List<Integer> digits = new ArrayList<>();
      for (int digit = 0; digit < DIGITS; digit += 2) {
        BackendKernel kernel = probe.kernel("gamboa_type_" + i + "_" + digit);
        if (kernel == null || kernel.facts().requiredGroup().isEmpty()) {
          return measured;
        }
        kernel.facts().requiredGroup().subList(0, 2).forEach(extent -> digits.add(extent - 1));
      }
      Kind kind = KINDS.get(digits.removeLast());
      int size = digits.reversed().stream().reduce(0, (high, low) -> high * RADIX + low);
      // Java holds a half in a short.
      measured.put(
          types.get(i),
          new Parameter(
              kind == Kind.FLOATING && size == Short.BYTES ? Kind.INTEGER : kind,
              size,
              "",
              // A vector counts as a struct here, and the source may tell its element.
              kind == Kind.STRUCT ? null : Parameter.primitive(kind == Kind.FLOATING, size),
              ""));
    }
    return measured;
  }
}
