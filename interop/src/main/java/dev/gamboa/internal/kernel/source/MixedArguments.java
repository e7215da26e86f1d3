package dev.gamboa.internal.kernel.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Routes the built-ins that a source calls through the preludes' overloads, which bring arguments
 * of different types to one. The compilers disagree on {@code pow(x, 2)} and {@code min(long,
 * int)}.
 */
final class MixedArguments {
  /**
   * @param overloads the macro of the preludes that defines the overloads for one name
   * @param call what a call becomes, where {@code %s} is the name
   */
  private record Family(String overloads, String parameters, String call, String names) {
    Family(String overloads, String parameters, String names) {
      this(overloads, parameters, "gamboa_any_%s(" + parameters + ")", names);
    }
  }

  private static final List<Family> EVERYWHERE =
      List.of(
          new Family(
              "GAMBOA_CLAMP",
              "x, a, b",
              "gamboa_any_at_most(gamboa_any_at_least(x, a), b)",
              "clamp"),
          new Family("GAMBOA_MIN", "a, b", "min"),
          new Family("GAMBOA_MAX", "a, b", "max"),
          new Family("GAMBOA_MAD", "a, b, c", "mad"),
          new Family("GAMBOA_REAL_1", "a", BuiltIns.REAL_1),
          new Family("GAMBOA_REAL_2", "a, b", BuiltIns.REAL_2),
          new Family("GAMBOA_REAL_3", "a, b, c", BuiltIns.REAL_3));

  /**
   * OpenCL's own overloads of these are right. CUDA has votes named {@code any} and {@code all},
   * and tests that give a {@code bool}.
   */
  private static final List<Family> CUDA_AND_HIP =
      List.of(
          new Family("GAMBOA_REAL_AND_INT", "a, n", BuiltIns.REAL_AND_INT),
          new Family("GAMBOA_DEFINED", "a", "gamboa_%s(a)", "any all"),
          new Family("GAMBOA_DEFINED", "a", "(+!!%s(a))", BuiltIns.TESTS_1));

  /** Those that {@code prelude-pocl.h} replaces. */
  private static final List<Family> QUIRKS =
      Stream.concat(
              Stream.of(
                  new Family("GAMBOA_ABS", "a", "abs"),
                  new Family("GAMBOA_ABS_DIFF", "a, b", "abs_diff"),
                  new Family("GAMBOA_MAD_HI", "a, b, c", "mad_hi"),
                  new Family("GAMBOA_FRACT", "a, whole", "fract")),
              Stream.of("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong")
                  .map(type -> "convert_" + type + "_sat")
                  .map(
                      name ->
                          new Family(
                              "GAMBOA_NEAREST_INTEGER",
                              "a",
                              name + "(gamboa_any_%s(a))",
                              name + "_rte")))
          .toList();

  /** For the OpenCL drivers that have no quirks of their own. */
  private static final Pattern SATURATING =
      Pattern.compile("convert_u?(char|short|int|long)(\\d*)_sat" + BuiltIns.ROUNDING);

  private MixedArguments() {}

  static String forOpenCl(Set<String> words, boolean withQuirks) {
    List<Family> families = new ArrayList<>(EVERYWHERE);
    if (withQuirks) {
      families.addAll(QUIRKS);
    } else {
      for (String word : words) {
        Matcher name = SATURATING.matcher(word);
        if (name.matches()) {
          String overloads = name.group(2).isEmpty() ? "GAMBOA_NUMBER" : "GAMBOA_NUMBERS";
          families.add(new Family(overloads, "a", "%s(gamboa_any_%s(a))", word));
        }
      }
    }
    return definitions(families, words);
  }

  static String forCudaOrHip(Set<String> words) {
    List<Family> families = new ArrayList<>(EVERYWHERE);
    families.addAll(CUDA_AND_HIP);
    return definitions(families, words);
  }

  /** The macros come last, since the overloads call the built-ins that they hide. */
  private static String definitions(List<Family> families, Set<String> words) {
    StringBuilder overloads = new StringBuilder();
    StringBuilder macros = new StringBuilder();
    for (Family family : families) {
      for (String name : StringUtils.split(family.names)) {
        if (words.contains(name)) {
          overloads.append("%s(%s)\n".formatted(family.overloads, name));
          macros.append(
              "#undef %s\n#define %s(%s) %s\n"
                  .formatted(name, name, family.parameters, family.call.replace("%s", name)));
        }
      }
    }
    return overloads.append(macros).toString();
  }
}
