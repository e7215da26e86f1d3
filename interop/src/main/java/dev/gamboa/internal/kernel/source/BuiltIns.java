package dev.gamboa.internal.kernel.source;

import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The names of portable source's built-ins. Those in the lists work lane by lane on vectors. */
final class BuiltIns {
  static final String WIDTH = "(2|3|4|8|16)";
  static final String LANE = "(u?char|u?short|u?int|u?long|float|double)";
  static final String ROUNDING = "(?:_rt[eznp])?";

  static final String REAL_1 =
      """
      acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc
      exp exp10 exp2 expm1 fabs floor lgamma log log10 log1p log2 logb radians rint round rsqrt sign
      sin sinh sinpi sqrt tan tanh tanpi tgamma trunc
      """;
  static final String REAL_2 =
      "atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step";
  static final String REAL_3 = "fma mix smoothstep";
  static final String REAL_AND_INT = "ldexp pown rootn";
  static final String TESTS_1 = "isfinite isinf isnan signbit";
  static final String TESTS_2 =
      "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered";
  static final String OTHERS_1 =
      "abs clz popcount ilogb nan (native|half)_(cos|sin|tan|exp|exp2|exp10|log|log2|log10|sqrt|rsqrt|recip)";
  static final String OTHERS_2 =
      """
      min max abs_diff add_sat sub_sat hadd rhadd mul_hi mul24 rotate upsample
      fract frexp modf sincos lgamma_r (native|half)_(divide|powr)
      """;
  static final String OTHERS_3 = "clamp mad mad24 mad_hi mad_sat bitselect remquo";

  private static final Pattern VECTOR_TYPE = Pattern.compile(LANE + WIDTH);
  private static final Pattern ALL =
      anyOf(
          REAL_1,
          REAL_2,
          REAL_3,
          REAL_AND_INT,
          TESTS_1,
          TESTS_2,
          OTHERS_1,
          OTHERS_2,
          OTHERS_3,
          "(" + anyOf(REAL_1, REAL_2, "fma ldexp") + ")f",
          "(convert|as)_" + LANE + WIDTH + "?(_sat)?" + ROUNDING,
          "v(load|store)(a?_half)?" + WIDTH + "?" + ROUNDING,
          """
          isnormal select any all dot cross (fast_)?(length|distance|normalize) shuffle2? printf prefetch barrier
          (read_|write_)?mem_fence atom(ic)?_(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor) wait_group_events
          get_(work_dim|num_groups|group_id|(global|local)_(id|size)|global_offset) async_work_group_\\w+
          (get_|get_max_|get_num_)?sub_group\\w+ work_group_reduce_(add|min|max)
          """);

  private BuiltIns() {}

  /** Returns a pattern for lists of patterns, which white space parts. */
  static Pattern anyOf(String... lists) {
    return Pattern.compile(String.join("|", StringUtils.split(String.join(" ", lists))));
  }

  static boolean isVectorType(String word) {
    return VECTOR_TYPE.matcher(word).matches();
  }

  static boolean isFunction(String word) {
    return ALL.matcher(word).matches();
  }
}
