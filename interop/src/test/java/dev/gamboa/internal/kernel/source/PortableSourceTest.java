package dev.gamboa.internal.kernel.source;

import static dev.gamboa.device.Source.Language.CUDA;
import static dev.gamboa.device.Source.Language.HIP;
import static dev.gamboa.device.Source.Language.OPENCL;
import static dev.gamboa.internal.kernel.source.Portables.rewritten;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PortableSourceTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "__kernel void k() { __local int a[4], *p; }",
        "__kernel void k() { __local int *p = 0, a; }",
        "__kernel void k() { { __local int a; } }",
        "__kernel void k(); void helper() { __local int a; }",
        "typedef local int held; __kernel void k() {} void helper() { held a; }",
        "__kernel void k(__global half4 *x) {}",
        "typedef int pair __attribute__((ext_vector_type(2)));",
        "typedef int pair __attribute__((vector_size(8)));",
        "__attribute__((overloadable)) int min(int a, float b) { return a; }",
        "constant char letter = '\uFFFD';",
        "int helper(int x) { return work_group_reduce_add(x); }"
      })
  void everyDeviceRefusesByLine(String text) {
    for (Source.Language own : List.of(OPENCL, CUDA, HIP)) {
      assertThatExceptionOfType(BuildException.class)
          .isThrownBy(() -> rewritten("/* one\r\n two */\r\n" + text, own))
          .withMessageStartingWith("line 3: error: ");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          kernel void k(read_only image2d_t picture) {} => images and samplers (image2d_t)
          kernel void f(int2 v) { printf("%4v2d", v); } => printf of a vector
          int f() { return get_work_dim(); } int g() { return f(); } => get_work_dim
          """)
  void whatOnlyOpenClHasIsRefusedByNameElsewhere(String text, String construct) {
    assertThat(rewritten(text, OPENCL)).contains("GCC warning", construct);
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> rewritten(text, CUDA))
        .withMessageContaining(
            "line 1: error: not portable: only OpenCL devices have " + construct);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "struct __attribute__((packed)) S { char c; int4 v; };",
        "typedef struct { char c; int4 v __attribute__((aligned(1), packed)); } S;",
        "typedef struct { int4 v; } A; struct B { A a; }; struct C { char c; struct B b; } __attribute__((packed));",
        "#pragma pack(1)\nstruct S { char c; int4 v; };"
      })
  void aVectorInAPackedStructIsRefusedAsCpp(String text) {
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> rewritten(text, HIP))
        .withMessageContaining("vectors in a packed struct");
    assertThat(rewritten(text.replace("int4 v", "int v") + " int4 other;", HIP)).contains("other");
  }

  @Test
  void aFunctionThatNoOneCallsMayUseImages() {
    String text =
        "int read(image2d_t a); int read(image2d_t a) { return read_imagei(a).x; } int b;";
    assertThat(rewritten(text, CUDA)).isEqualToIgnoringWhitespace("int b;");
  }

  @Test
  void aRefusalNamesTheHeaderAndItsLine() {
    Source source = Source.portable("#include \"types.h\"").withHeader("types.h", "\nhalf4 b;");
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> Portables.prepared(source, CUDA))
        .withMessageStartingWith("types.h, line 2: error: half4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int a = b << 3 | c >> 31u, d = 1.5e+10L; void f() { a <<= 2; }",
        "int f() { return clz(*(c ? p : q)) + g(c ? a : b); }",
        "void f() { int step = 1, length = s.lo; }",
        "int my_local, float42; char *s = \"local \\\" int2 %%v4f\";"
      })
  void leavesPlainTextAlone(String text) {
    assertThat(rewritten(text, CUDA)).isEqualTo(text + "\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          void f(int local *p); => void f(int *p);
          void f(constant const int *p); => void f(const int *p);
          kernel void k() { volatile local float a[2 * N], b; } => GAMBOA_KERNEL void k() { __shared__ volatile float a[2 * N], b; }
          a<<b+1 => a<< gamboa_shift << b+1
          a>>1+b => a>> gamboa_shift >> 1+b
          a<<=32; => a<<= gamboa_count() = 32;
          0xFFllu => GAMBOA_LONG(0xFFu)
          x = min((c ? a : b), a = b < c) => x = min(+((c ? a : b)), a = b < c)
          x = (min)(a, b) => x = min(a, b)
          union u { int a; } __attribute__((packed)) v; => union __attribute__((packed)) u { int a; } v;
          """)
  void rewritesForCpp(String text, String expected) {
    assertThat(rewritten(text, CUDA)).isEqualToIgnoringWhitespace(expected);
  }

  @Test
  void sourceWithNoVectorPaysForNone() {
    Source scalar =
        Source.portable(
            "// float4\n#if 0\nfloat4 a;\n#endif\nfloat f(float x) { return dot(x, x); }");
    assertThat(Portables.prepared(scalar, CUDA).compilation().text())
        .doesNotContain("gamboa_vector");
    assertThat(Portables.prepared(Source.portable("float4 a;"), CUDA).compilation().text())
        .contains("gamboa_vector");
  }
}
