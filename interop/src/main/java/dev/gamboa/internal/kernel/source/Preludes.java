package dev.gamboa.internal.kernel.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceType;
import dev.gamboa.device.Source;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.spi.DeviceFacts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * The text and the options that go before portable source to make it mean the same to each
 * compiler. A source pays only for the parts whose words it uses.
 */
public final class Preludes {
  /** A file of a prelude, and the words that call for it. */
  private record Part(String file, Pattern words) {
    Part(String name, String words) {
      this("prelude-" + name + ".h", Pattern.compile(words));
    }
  }

  private static final String ALWAYS = ".*";
  private static final String CONVERSIONS = "convert_.*|v(load|store)_half.*|half";
  private static final Part REDUCE = new Part("reduce", "work_group_reduce_.*");
  private static final Part WARNING = new Part("warning", "GAMBOA_WARNING");
  private static final Part QUIRKS = new Part("quirks", ALWAYS);
  private static final List<Part> OPENCL =
      List.of(new Part("opencl", ALWAYS), new Part("opencl-mixed", ALWAYS));
  private static final List<Part> CUDA =
      List.of(
          new Part("cuda", ALWAYS),
          new Part("cuda-constants", ALWAYS),
          new Part("cuda-mixed", ALWAYS),
          new Part("cuda-atomics", "atom(ic)?_.*"),
          new Part(
              "cuda-integers",
              "abs(_diff)?|r?hadd|.*_sat|m(ul|ad)(_hi|24)|rotate|popcount|clz|upsample|(bit)?select|any|all|"
                  + CONVERSIONS),
          new Part(
              "cuda-math",
              "mix|(smooth)?step|sign|degrees|radians|m..mag|a?(cos|sin|tan2?)pi|pow[nr]|rootn|fract|sincos"
                  + "|lgamma_r|remquo|ilogb|nan|dot|length|distance|normalize|(fast|half|native)_.*"
                  + "|is(not)?equal|is(greater|less).*|is(un)?ordered|isnormal"),
          new Part("cuda-conversions", CONVERSIONS),
          new Part(
              "cuda-groups",
              ".*sub_group.*|async_work_group_.*|wait_group_events|prefetch|event_t"));
  private static final Part CUDA_NAMES = new Part("cuda-names", ALWAYS);

  /** Ordinary names in C. */
  private static final List<String> CPP_KEYWORDS =
      List.of(
          StringUtils.split(
              """
              catch class concept delete explicit export friend mutable namespace new operator protected
              public requires template this throw try typeid typename using virtual
              """));

  /** OpenCL C leaves these types to the source, or has them where one of the compilers has not. */
  private static final Pattern OWN_TYPE =
      Pattern.compile("\\btypedef\\b[^;{]{0,80}?\\b(u?int(?:8|16|32|64)_t|dim3|clock_t)\\s*;");

  private static final Pattern CPP =
      Pattern.compile(
          "\\btemplate\\s*<|(?m:^)[ \\t]*#\\s*include\\b|__cplusplus|__CUDA|__HIP|__NVCC");
  private static final Pattern NO_CONTRACTION = Pattern.compile("\\bFP_CONTRACT\\s+OFF\\b");
  private static final Pattern WORD = Pattern.compile("\\w+");

  /** These only permit something, so a compiler that lacks them can do without. */
  private static final Pattern PERMISSIONS =
      Pattern.compile(
          "-cl-(mad-enable|no-signed-zeros|unsafe-math-optimizations|finite-math-only|fast-relaxed-math"
              + "|denorms-are-zero|strict-aliasing|kernel-arg-info|fp32-correctly-rounded-divide-sqrt|std=CL1\\.[012])");

  private Preludes() {}

  /** Returns checked portable source as a device's compiler takes it, which is for {@code own}. */
  public static Source around(Source portable, Source.Language own, DeviceFacts facts) {
    String text = portable.text();
    List<String> options =
        switch (own) {
          case CUDA -> options(text, portable.options(), "-default-device", "--fmad=false");
          case HIP -> options(text, portable.options(), "-fsigned-char", "-ffp-contract=off");
          default -> portable.options();
        };
    String whole =
        own == Source.Language.OPENCL ? forOpenCl(text, workaround(facts)) : forCudaOrHip(text);
    return Source.portable("#line 1 \"" + Compilation.HIDDEN + "builtins\"\n" + whole)
        .withOptions(options.toArray(new String[0]));
  }

  private static String workaround(DeviceFacts facts) {
    String platform = facts.platform().name();
    String macros = platform.equals("Portable Computing Language") ? "#define GAMBOA_POCL\n" : "";
    if (platform.startsWith("Intel") && facts.type() == DeviceType.CPU) {
      macros = "#define GAMBOA_AVOID_MIN_MAX\n";
    }
    // Oclgrind's compiler announces extensions that its device lacks.
    boolean subGroups =
        facts.extensions().contains("cl_intel_subgroups")
            || facts.extensions().contains("cl_khr_subgroups");
    return subGroups ? macros : macros + "#define GAMBOA_NO_SUB_GROUPS\n";
  }

  /** Returns portable source as C++ for NVRTC or hiprtc. */
  private static String forCudaOrHip(String portable) {
    Set<String> words = wordsOf(portable);
    StringBuilder text = new StringBuilder(partsFor(words, CUDA));
    if (words.contains("GAMBOA_LOCAL_PARAMETER")) {
      text.append("extern __shared__ gamboa_aligned gamboa_dynamic_local[];\n");
    }
    if (words.contains("intptr_t") || words.contains("uintptr_t")) {
      text.append("#define intptr_t gamboa_long\n#define uintptr_t ulong\n");
    }
    text.append(MixedArguments.forCudaOrHip(portable, words));
    List<String> renamed = new ArrayList<>();
    if (!CPP.matcher(portable).find()) {
      CPP_KEYWORDS.stream().filter(words::contains).forEach(renamed::add);
      OWN_TYPE.matcher(portable).results().map(type -> type.group(1)).forEach(renamed::add);
    }
    if (words.contains("half") && !portable.contains("_fp16.h")) {
      renamed.add("half");
    }
    renamed.forEach(name -> text.append("#define %s gamboa_%s\n".formatted(name, name)));
    return join(text.append(partsFor(words, List.of(CUDA_NAMES, REDUCE, WARNING))), portable);
  }

  /**
   * Returns portable source as OpenCL C.
   *
   * @param workaround definitions of the macros that say what this driver needs avoided
   */
  private static String forOpenCl(String portable, String workaround) {
    Set<String> words = wordsOf(portable);
    StringBuilder text = new StringBuilder(workaround);
    if (words.contains("cl_khr_fp16")) {
      text.append("#define GAMBOA_USES_HALF\n");
    }
    text.append(partsFor(words, OPENCL));
    boolean withQuirks = workaround.contains("GAMBOA_POCL");
    if (withQuirks) {
      text.append(resource(QUIRKS.file));
    }
    text.append(MixedArguments.forOpenCl(portable, words, withQuirks));
    return join(text.append(partsFor(words, List.of(REDUCE, WARNING))), portable);
  }

  /** NVRTC can stop contraction only for a whole program, which is right wherever it is allowed. */
  private static List<String> options(
      String portable, List<String> given, String always, String noContraction) {
    List<String> options = new ArrayList<>(List.of(always));
    if (NO_CONTRACTION.matcher(portable).find()
        && given.stream().noneMatch(option -> option.contains("-fmad"))) {
      options.add(noContraction);
    }
    if (given.contains("-cl-fast-relaxed-math")) {
      options.add("-D__FAST_RELAXED_MATH__=1");
    }
    given.stream().filter(PERMISSIONS.asMatchPredicate().negate()).forEach(options::add);
    return options;
  }

  /**
   * Corrects the line numbers in the log of a compiler that ignores {@code #line}, as Oclgrind's.
   */
  public static String withUsersLines(String log, String whole) {
    int start = whole.indexOf('\n', whole.lastIndexOf("\n#line 1") + 1);
    long before = whole.substring(0, start).lines().count();
    return Pattern.compile("(?m)^\\S+\\.cl:(\\d{1,9}):")
        .matcher(log)
        .replaceAll(
            place -> {
              long line = Long.parseLong(place.group(1));
              return line > before ? "source:" + (line - before) + ":" : "$0";
            });
  }

  private static Set<String> wordsOf(String portable) {
    Set<String> words = new HashSet<>(Set.of(""));
    WORD.matcher(portable).results().forEach(word -> words.add(word.group()));
    return words;
  }

  /** A source that includes what is not seen here may use any word. */
  private static String partsFor(Set<String> words, List<Part> parts) {
    boolean hidden = words.contains("include");
    return parts.stream()
        .filter(part -> hidden || words.stream().anyMatch(part.words.asMatchPredicate()))
        .map(part -> resource(part.file))
        .collect(Collectors.joining());
  }

  private static String join(StringBuilder prelude, String portable) {
    return prelude + "#line 1 \"source\"\n" + portable + "\n";
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Preludes.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
