package dev.gamboa.internal.kernel.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.spi.Parameter.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeclarationsTest {
  /** Returns what is known of a parameter that the runtime calls 8 bytes wide. */
  private static Kind kindOf(String text) {
    return Declarations.refine(
            List.of(Parameter.ofSize(8)), Declarations.of(List.of(text), List.of()).get("k"))
        .getFirst()
        .kind();
  }

  @ParameterizedTest
  @CsvSource({
    "__global float *restrict x, WRITABLE_POINTER",
    "float *const x, WRITABLE_POINTER",
    "__global float const *x, CONST_POINTER",
    "const Thing *x, CONST_POINTER",
    "Thing *x, POINTER",
    "unsigned long long n, INTEGER",
    "const ulong n, INTEGER",
    "double x, FLOATING",
    "int n, UNKNOWN",
    "Handle h, UNKNOWN",
    "double x[], WRITABLE_POINTER",
    "const double x[4][4], CONST_POINTER",
    "__constant float *x, CONST_POINTER",
    "const float **x, WRITABLE_POINTER",
    "float *const *x, CONST_POINTER",
    "const Box<int> *x, CONST_POINTER",
    "Box<const int> *x, POINTER",
    "Box<const int *> x, UNKNOWN",
    "void (*f)(int), UNKNOWN"
  })
  void readsPlainDeclarations(String declaration, Kind kind) {
    assertThat(kindOf("extern \"C\" __global__ void k(" + declaration + ") {}")).isEqualTo(kind);
  }

  @ParameterizedTest
  @CsvSource({
    "typedef double T;, FLOATING",
    "typedef double D; using T = const D;, FLOATING",
    "#define T unsigned long long, INTEGER",
    "typedef struct { int a; float *b; } T;, STRUCT",
    "enum class T : long { A };, INTEGER",
    "typedef const float *T;, CONST_POINTER",
    "typedef const float *T; typedef float *T;, POINTER",
    "typedef double T; typedef long T;, UNKNOWN",
    "typedef T T;, UNKNOWN",
    "typedef Other<int> T;, UNKNOWN"
  })
  void followsTheSourcesOwnNamesForTypes(String definitions, Kind kind) {
    assertThat(kindOf(definitions + "\n__global__ void k(T x) {}")).isEqualTo(kind);
  }

  private static Parameter first(String text, String... options) {
    return Declarations.of(List.of(text), List.of(options)).get("k").getFirst();
  }

  @ParameterizedTest
  @CsvSource({
    "typedef float *P;, const P x, WRITABLE_POINTER",
    "#define P float *, const P x, CONST_POINTER",
    "#define P float *, const P *x, WRITABLE_POINTER",
    "typedef const float C;, C *x, CONST_POINTER",
    "#define IN const, IN float *x, CONST_POINTER",
    "#define x(i) x[i], const float *x, CONST_POINTER",
    "#define const, const float *x, POINTER",
    "#define R __restrict__, const float *R x, CONST_POINTER",
    "'#ifdef A\n#define IN const\n#else\n#define IN\n#endif', IN float *x, POINTER",
    "'', '\n#if A\nconst\n#endif\nfloat *x', UNKNOWN",
    "'typedef\n#if A\nconst\n#endif\nfloat C;', C *x, POINTER"
  })
  void callsAPointerConstOnlyIfItIsInEveryBranch(String before, String declaration, Kind kind) {
    assertThat(kindOf(before + "\n__global__ void k(" + declaration + ") {}")).isEqualTo(kind);
  }

  @ParameterizedTest
  @CsvSource({
    "'', unsigned char *x, byte",
    "'', const uint64_t *x, long",
    "'', std::int16_t *x, short",
    "'', __nv_bfloat162 *x, short[]",
    "'', float4 *x, float",
    "'', void *x, void",
    "'', float **x, void",
    "'', Thing *x, ",
    "struct Thing { int a; };, Thing *x, void",
    "typedef double D; using T = const D;, T *x, double",
    "typedef float T; typedef double T;, T *x, ",
    "#define float double, float *x, "
  })
  void tellsWhatAPointerPointsTo(String before, String declaration, Class<?> element) {
    assertThat(first(before + "\n__global__ void k(" + declaration + ") {}").element())
        .isEqualTo(element);
  }

  @Test
  void readsDefinitionsInOptionsHoweverTheyAreWritten() {
    String text = "kernel void k(global T *x) {}";
    assertThat(first(text, "-DT=unsigned int", "-w").element()).isEqualTo(int.class);
    assertThat(first(text, "-D", "T=double").element()).isEqualTo(double.class);
    assertThat(first(text, "-w -D N=1 -D T=float").element()).isEqualTo(float.class);
    assertThat(first(text, "--define-macro=T=long").element()).isEqualTo(long.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "__global__ void __launch_bounds__(256, 2) k(const float *x, int n) {}",
        "#define BOUNDS(n) __launch_bounds__(n)\n__global__ void BOUNDS(8) k(const float *x) {}",
        "static void __global__ k(const float *x, Pair<int, int> p, int n = 3) {}",
        "__global__ void k(const float *, int);\n__global__ void k(const float *x, int n) {}",
        "__global__ void k(const float *x, int n) {}\n__global__ void k(const int *x, long n) {}"
      })
  void findsTheNamesInAnyHeading(String text) {
    assertThat(first(text).name()).isEqualTo("x");
    assertThat(first(text).kind()).isEqualTo(Kind.CONST_POINTER);
  }

  @Test
  void claimsNothingThatThePreprocessorCouldChange() {
    assertThat(kindOf("#define long double\n__kernel void k(long x) {}")).isEqualTo(Kind.UNKNOWN);
    assertThat(
            kindOf(
                "#if A\n__kernel void k(long x) {}\n#else\n__kernel void k(double x) {}\n#endif"))
        .isEqualTo(Kind.UNKNOWN);
    assertThat(kindOf("__kernel void k(\n#if A\nlong\n#else\ndouble\n#endif\nx) {}"))
        .isEqualTo(Kind.UNKNOWN);
  }
}
