package dev.gamboa.internal.kernel.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceType;
import dev.gamboa.internal.spi.DeviceFacts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The text that goes before portable source to make it mean the same to each compiler. A source
 * pays only for the parts whose words it uses.
 */
final class Preludes {
  /** A file of a prelude, and the words that call for it. */
  private record Part(String name, Pattern words) {
    Part(String name, String words) {
      this(name, Pattern.compile(words));
    }
  }

  private static final String CONVERSIONS = "convert_.*|v(load|store)a?_half.*|half";
  private static final List<Part> REDUCE = List.of(new Part("reduce", "work_group_reduce_.*"));
  private static final List<Part> CUDA =
      List.of(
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

  private Preludes() {}

  /** Returns the definitions of OpenCL's constants and limits. */
  static String constants() {
    return read("cuda-constants");
  }

  static String forCudaOrHip(Set<String> words, boolean vectors) {
    StringBuilder text = new StringBuilder(read("cuda") + constants() + read("cuda-mixed"));
    text.append(partsFor(words, CUDA)).append(MixedArguments.forCudaOrHip(words));
    if (words.contains("GAMBOA_LOCAL_POINTER_TO")) {
      text.append("extern __shared__ gamboa_aligned gamboa_dynamic_local[];\n");
    }
    if (vectors) {
      text.append(read("cuda-vectors")).append(read("cuda-vector-functions"));
      text.append(VectorBuiltIns.definitions(words));
    }
    return text.append(read("cuda-names")).append(partsFor(words, REDUCE)).toString();
  }

  static String forOpenCl(Set<String> words, DeviceFacts facts, boolean subGroups) {
    String platform = facts.platform().name();
    boolean pocl = platform.equals("Portable Computing Language");
    boolean intelCpu = platform.startsWith("Intel") && facts.type() == DeviceType.CPU;
    return (intelCpu ? "#define GAMBOA_AVOID_MIN_MAX\n" : "")
        + (subGroups ? "#define GAMBOA_HAS_SUB_GROUPS\n" : "")
        + (words.contains("cl_khr_fp16") ? "#define GAMBOA_USES_HALF\n" : "")
        + read("opencl")
        + read("opencl-mixed")
        + (pocl ? read("pocl") : "")
        + MixedArguments.forOpenCl(words, pocl)
        + partsFor(words, REDUCE);
  }

  private static String partsFor(Set<String> words, List<Part> parts) {
    return parts.stream()
        .filter(part -> words.stream().anyMatch(part.words.asMatchPredicate()))
        .map(part -> read(part.name))
        .collect(Collectors.joining());
  }

  private static String read(String part) {
    String name = "prelude-" + part + ".h";
    try (InputStream in = requireNonNull(Preludes.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
