package dev.gamboa.internal.kernel.source;

import static dev.gamboa.internal.kernel.source.BuiltIns.LANE;
import static dev.gamboa.internal.kernel.source.BuiltIns.ROUNDING;
import static dev.gamboa.internal.kernel.source.BuiltIns.WIDTH;

import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Defines for CUDA and HIP the vector types and the vector built-ins that a source names. */
final class VectorBuiltIns {
  /** A macro of {@code prelude-cuda-vector-functions.h}, with the groups of a name put in. */
  private record Form(Pattern names, String definition) {
    Form(String definition, String... names) {
      this(Pattern.compile("^(?:" + BuiltIns.anyOf(names) + ")$"), definition);
    }
  }

  /** These stand for the vectors of a source. */
  private static final List<Form> OF_VECTORS =
      List.of(
          new Form("GAMBOA_TYPE($0, $1, $2)", LANE + WIDTH),
          new Form("GAMBOA_AS($0, $1, $2)", "as_" + LANE + WIDTH),
          new Form(
              "GAMBOA_EACH($0, 1, convert_$1$3, plain)",
              "convert_" + LANE + WIDTH + "((?:_sat)?" + ROUNDING + ")"),
          new Form("GAMBOA_LOAD($0, $1)", "vload" + WIDTH),
          new Form("GAMBOA_STORE($0, $1)", "vstore" + WIDTH),
          new Form("GAMBOA_LOAD_HALF($0, $1, false)", "vload_half" + WIDTH),
          new Form("GAMBOA_LOAD_HALF($0, $1, true)", "vloada_half" + WIDTH),
          new Form(
              "GAMBOA_STORE_HALF($0, $1, false, vstore_half$2)",
              "vstore_half" + WIDTH + "(" + ROUNDING + ")"),
          new Form(
              "GAMBOA_STORE_HALF($0, $1, true, vstore_half$2)",
              "vstorea_half" + WIDTH + "(" + ROUNDING + ")"));

  private static final List<Form> OF_SCALARS =
      List.of(
          new Form("GAMBOA_EACH($0, 1, $0, plain)", BuiltIns.REAL_1, BuiltIns.OTHERS_1),
          new Form("GAMBOA_EACH($0, 2, $0, plain)", BuiltIns.REAL_2, BuiltIns.OTHERS_2),
          new Form("GAMBOA_EACH($0, 3, $0, plain)", BuiltIns.REAL_3, BuiltIns.OTHERS_3),
          new Form("GAMBOA_EACH($0, 2, $0, unconverted)", BuiltIns.REAL_AND_INT),
          new Form("GAMBOA_EACH($0, 1, $0, test)", BuiltIns.TESTS_1, "isnormal"),
          new Form("GAMBOA_EACH($0, 2, $0, test)", BuiltIns.TESTS_2));

  private VectorBuiltIns() {}

  static boolean areIn(Collection<String> words) {
    return words.contains("vec_step")
        || OF_VECTORS.stream()
            .anyMatch(form -> words.stream().anyMatch(form.names.asMatchPredicate()));
  }

  /** The macros come last, since the definitions call the scalar built-ins that they hide. */
  static String definitions(Collection<String> words) {
    StringBuilder definitions = new StringBuilder();
    StringBuilder macros = new StringBuilder();
    for (List<Form> forms : List.of(OF_VECTORS, OF_SCALARS)) {
      for (Form form : forms) {
        for (String word : words) {
          Matcher name = form.names.matcher(word);
          if (name.matches()) {
            // C++ has other ideas of these two types.
            definitions
                .append(
                    name.replaceFirst(form.definition).replaceAll(", (char|long),", ", gamboa_$1,"))
                .append('\n');
            String call = BuiltIns.isVectorType(word) ? "" : "(...)";
            macros.append(
                "#undef %s\n#define %1$s%s gamboa_v_%1$s%s\n"
                    .formatted(word, call, call.replace("...", "__VA_ARGS__")));
          }
        }
      }
    }
    return definitions.append(macros).toString();
  }
}
