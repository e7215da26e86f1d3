package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.Source;
import dev.gamboa.internal.kernel.source.Declarations;
import dev.gamboa.internal.kernel.source.Portables;
import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.spi.Parameter.Kind;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import org.apache.commons.lang3.StringUtils;

/** The readers of kernel source, on text that no compiler would take and on text in disguise. */
@AddLifecycleHook(Seeded.class)
class SourceFuzzTest {
  private static final Map<String, Kind> KINDS =
      Map.of(
          "global float * a", Kind.WRITABLE_POINTER,
          "__global const int * restrict b", Kind.CONST_POINTER,
          "unsigned long c", Kind.INTEGER,
          "const double d", Kind.FLOATING,
          "Settings e", Kind.UNKNOWN);

  @Provide
  Arbitrary<String> soup() {
    Arbitrary<String> words =
        Arbitraries.of(
            StringUtils.split(
                "kernel __kernel __global__ void f ( ) ( ) , { } ; * [ ] < local __local constant"
                    + " global const int long float4 typedef # define work_group_reduce_add /* */"
                    + " if else endif struct __attribute__ reqd_work_group_size << ? : = . xy ## clz 1LL"
                    + " // \" ' \\ \uFEFF \uD800"));
    return Arbitraries.frequencyOf(
            Tuple.of(8, words.map(word -> word + " ")),
            Tuple.of(3, words),
            Tuple.of(
                2,
                Arbitraries.of(
                    "\n",
                    "\r\n",
                    "\\\n",
                    "\\\r\n",
                    "kernel void f(",
                    "\n#if ",
                    "\n#else\n",
                    "\n#endif\n")),
            Tuple.of(1, Arbitraries.strings().ofMaxLength(2)))
        .list()
        .ofMaxSize(60)
        .map(parts -> String.join("", parts).replace("\0", ""));
  }

  @Property(tries = 5000)
  void anyTextIsRefusedByLineOrKeepsItsLines(@ForAll("soup") String text) {
    try {
      String rewritten = Portables.rewritten(text, Source.Language.CUDA);
      assertThat(rewritten.lines().count()).isLessThanOrEqualTo(text.lines().count() + 1);
    } catch (BuildException e) {
      List<Integer> lines =
          Pattern.compile("(?m)^line (\\d+): error")
              .matcher(e.log())
              .results()
              .map(line -> Integer.valueOf(line.group(1)))
              .toList();
      assertThat(lines)
          .isNotEmpty()
          .allMatch(line -> line >= 1 && line <= text.lines().count() + 1);
    }
  }

  /** Few of the soups have brackets that match, and only those reach the rewriting. */
  @Provide
  Arbitrary<String> balanced() {
    Arbitrary<String> word =
        Arbitraries.of(
            StringUtils.split(
                "kernel void f v , ; * local constant int float4 typedef struct enum __attribute__ min"
                    + " reqd_work_group_size << ? : = ++ ! . -> xy lo x 1 sizeof typeof vec_step"));
    return Arbitraries.recursive(
        () -> word,
        inner ->
            Arbitraries.oneOf(
                    word,
                    word,
                    inner.flatMap(
                        text ->
                            Arbitraries.of("(%s)", "(%s)", "[%s]", "{%s}")
                                .map(form -> form.formatted(text))))
                .list()
                .ofMaxSize(7)
                .map(parts -> String.join(" ", parts)),
        3);
  }

  @Property(tries = 1000)
  void nonsenseIsRewrittenOrRefused(@ForAll("balanced") String text) {
    anyTextIsRefusedByLineOrKeepsItsLines("float4 v; " + text);
    anyTextIsRefusedByLineOrKeepsItsLines(text + " float4 v;");
  }

  @Property(tries = 5000)
  void noTextChangesTheSizesThatARuntimeTold(@ForAll("soup") String text) {
    for (List<Parameter> declared : Declarations.of(List.of(text), List.of()).values()) {
      List<Parameter> told = Collections.nCopies(declared.size(), Parameter.ofSize(4));
      assertThat(Declarations.refine(told, declared))
          .hasSameSizeAs(told)
          .allMatch(parameter -> parameter.size() == 4);
    }
  }

  @Provide
  Arbitrary<List<String>> parameters() {
    return Arbitraries.of(KINDS.keySet().stream().sorted().toList()).list().ofMaxSize(6);
  }

  @Provide
  Arbitrary<List<String>> gaps() {
    return Arbitraries.of(
            " ",
            "\t",
            "\r\n",
            " \\\n",
            "/* , ) \" é */",
            "// local float4 ' 漢\n",
            "// \\\r\n int x,\r\n")
        .list()
        .ofSize(7);
  }

  @Property
  void commentsAndLineBreaksHideNoParameter(
      @ForAll("parameters") List<String> parameters, @ForAll("gaps") List<String> gaps) {
    String[] words =
        StringUtils.split("kernel void f ( " + String.join(" , ", parameters) + " ) { }");
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < words.length; i++) {
      text.append(words[i]).append(gaps.get(i % gaps.size()));
    }
    String expanded =
        Portables.prepared(Source.portable(text.toString()), Source.Language.CUDA).expanded();
    assertThat(Declarations.of(List.of(expanded), List.of()).get("f"))
        .map(Parameter::kind)
        .isEqualTo(parameters.stream().map(KINDS::get).toList());
  }
}
