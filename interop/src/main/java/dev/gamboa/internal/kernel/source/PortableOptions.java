package dev.gamboa.internal.kernel.source;

import dev.gamboa.device.Source.Language;
import dev.gamboa.internal.spi.DeviceFacts;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** The macros that portable source starts with on a device, and the options of its compiler. */
final class PortableOptions {
  private static final String EVERYWHERE =
      """
      #define CL_VERSION_1_0 100
      #define CL_VERSION_1_1 110
      #define CL_VERSION_1_2 120
      #define CL_VERSION_2_0 200
      #define CL_VERSION_3_0 300
      #define __OPENCL_VERSION__ __OPENCL_C_VERSION__
      #define __ENDIAN_LITTLE__ 1
      #define true 1
      #define false 0
      #define __kernel_exec(x, type) __kernel __attribute__((work_group_size_hint(x, 1, 1)))
      #define kernel_exec __kernel_exec
      """;

  private static final List<String> CUDA_AND_HIP_EXTENSIONS =
      List.of(
          StringUtils.split(
              """
              cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_int64_base_atomics cl_khr_int64_extended_atomics
              cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
              cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics
              """));

  /** These only permit something, so a compiler that lacks them can do without. */
  private static final Pattern PERMISSIONS =
      Pattern.compile(
          "-cl-(mad-enable|no-signed-zeros|unsafe-math-optimizations|finite-math-only|fast-relaxed-math"
              + "|denorms-are-zero|strict-aliasing|kernel-arg-info|fp32-correctly-rounded-divide-sqrt|std=CL1\\.[012])");

  private final Language own;
  private final List<String> extensions;
  private final StringBuilder given = new StringBuilder();
  private final List<String> others = new ArrayList<>();
  private int version = 120;

  PortableOptions(List<String> options, Language own, DeviceFacts facts) {
    this.own = own;
    this.extensions = own == Language.OPENCL ? facts.extensions() : CUDA_AND_HIP_EXTENSIONS;
    for (Iterator<String> rest = options.iterator(); rest.hasNext(); ) {
      String option = rest.next().strip();
      option += option.matches("-[DU]") && rest.hasNext() ? rest.next() : "";
      if (option.matches("(?s)-[DU].+")) {
        String macro = StringUtils.normalizeSpace(option.substring(2));
        String value = macro.contains("=") ? macro.replaceFirst("=", " ") : macro + " 1";
        given.append(option.startsWith("-U") ? "#undef " + macro : "#define " + value).append('\n');
      } else if (!option.isEmpty()) {
        others.add(option);
        version =
            option.matches("-cl-std=CL[23]\\.0") ? (option.endsWith("2.0") ? 200 : 300) : version;
      }
    }
  }

  boolean hasSubGroups() {
    return own != Language.OPENCL
        || extensions.contains("cl_intel_subgroups")
        || (version >= 200
            && extensions.containsAll(List.of("cl_khr_subgroups", "cl_khr_subgroup_shuffle")));
  }

  /** Returns the directives that come before the first line, ending with the user's. */
  String definitions() {
    StringBuilder text = new StringBuilder(EVERYWHERE);
    extensions.stream()
        .filter(name -> name.matches("[a-zA-Z]\\w*"))
        .forEach(name -> text.append("#define ").append(name).append(" 1\n"));
    return text.append("#define __OPENCL_C_VERSION__ " + version + "\n")
        .append(extensions.contains("cl_khr_fp64") ? "#define GAMBOA_HAS_DOUBLE\n" : "")
        .append(hasSubGroups() ? "#define GAMBOA_HAS_SUB_GROUPS\n" : "")
        .append(others.contains("-cl-fast-relaxed-math") ? "#define __FAST_RELAXED_MATH__ 1\n" : "")
        .append("#line 1\n")
        .append(given)
        .toString();
  }

  /** NVRTC can stop contraction only for a whole program, which is right wherever it is allowed. */
  List<String> forCompiler(Code code, boolean vectors) {
    if (own == Language.OPENCL) {
      return others;
    }
    boolean cuda = own == Language.CUDA;
    List<String> options = new ArrayList<>(List.of(cuda ? "-default-device" : "-fsigned-char"));
    if (!contracts(code) && others.stream().noneMatch(option -> option.contains("-fmad"))) {
      options.add(cuda ? "--fmad=false" : "-ffp-contract=off");
    }
    if (others.contains("-cl-denorms-are-zero")) {
      options.add(cuda ? "--ftz=true" : "-fgpu-flush-denormals-to-zero");
    }
    boolean designators =
        cuda
            && IntStream.range(0, code.size())
                .anyMatch(i -> code.is(i, "{") && code.is(i + 1, "."));
    if ((vectors || designators)
        && others.stream().noneMatch(option -> option.contains("-std=c++"))) {
      options.add(designators ? "-std=c++20" : "-std=c++17");
    }
    others.stream().filter(PERMISSIONS.asMatchPredicate().negate()).forEach(options::add);
    return options;
  }

  private static boolean contracts(Code code) {
    return code.directives()
        .noneMatch(directive -> directive.text().matches("#pragma (OPENCL|STDC) FP_CONTRACT OFF"));
  }
}
