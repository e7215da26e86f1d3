package dev.gamboa.internal.kernel.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
          new Family(
              "GAMBOA_REAL_1",
              "a",
              """
              acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc
              exp exp10 exp2 expm1 fabs floor lgamma log log10 log1p log2 logb radians rint round rsqrt sign
              sin sinh sinpi sqrt tan tanh tanpi tgamma trunc
              """),
          new Family(
              "GAMBOA_REAL_2",
              "a, b",
              "atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step"),
          new Family("GAMBOA_REAL_3", "a, b, c", "fma mix smoothstep"));

  /**
   * OpenCL's own overloads of these are right. CUDA has votes named {@code any} and {@code all}.
   */
  private static final List<Family> CUDA_AND_HIP =
      List.of(
          new Family("GAMBOA_REAL_AND_INT", "a, n", "ldexp pown rootn"),
          new Family("GAMBOA_DEFINED", "a", "gamboa_%s(a)", "any all"));

  /** Those that {@code prelude-quirks.h} replaces. */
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
  private static final List<Family> SATURATING =
      Stream.of("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong")
          .flatMap(
              type ->
                  Stream.of("", "_rte", "_rtz", "_rtp", "_rtn")
                      .map(mode -> "convert_" + type + "_sat" + mode))
          .map(name -> new Family("GAMBOA_NUMBER", "a", "%s(gamboa_any_%s(a))", name))
          .toList();

  /** A name that the source gives a meaning of its own is left to it. */
  private static final Pattern DECLARED =
      Pattern.compile("\\b(?:void|bool|float|double|u?int|u?long)\\s+(\\w+)\\s*\\(");

  private MixedArguments() {}

  static String forOpenCl(String portable, Set<String> words, boolean withQuirks) {
    List<Family> families = new ArrayList<>(EVERYWHERE);
    families.addAll(withQuirks ? QUIRKS : SATURATING);
    return definitions(families, used(portable, words));
  }

  static String forCudaOrHip(String portable, Set<String> words) {
    List<Family> families = new ArrayList<>(EVERYWHERE);
    families.addAll(CUDA_AND_HIP);
    return definitions(families, used(portable, words));
  }

  private static Predicate<String> used(String portable, Set<String> words) {
    Set<String> declared =
        DECLARED.matcher(portable).results().map(name -> name.group(1)).collect(Collectors.toSet());
    return name -> words.contains(name) && !declared.contains(name);
  }

  /** The macros come last, since the overloads call the built-ins that they hide. */
  private static String definitions(List<Family> families, Predicate<String> used) {
    StringBuilder overloads = new StringBuilder();
    StringBuilder macros = new StringBuilder();
    for (Family family : families) {
      for (String name : StringUtils.split(family.names)) {
        if (used.test(name)) {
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
