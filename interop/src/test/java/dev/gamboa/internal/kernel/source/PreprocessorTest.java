package dev.gamboa.internal.kernel.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.Source;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, {@code ¶} is a line break. */
class PreprocessorTest {
  private static String expanded(String text, String... options) {
    Source source = Source.portable(text.replace('¶', '\n')).withOptions(options);
    return Portables.prepared(source, Source.Language.CUDA).expanded();
  }

  private static List<String> tokens(String text) {
    return Tokens.of(text).all().stream().map(Tokens.Token::text).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          ¶#define A A + B¶#define B A¶A B => A + A A + B
          ¶#define f(a) a * g¶#define g(a) f(a)¶f(2)(9) => 2 * 9 * g
          ¶#define f(a) [a]¶f f(f(1)) f¶((2, 3)) => f [[1]] [(2, 3)]
          ¶#define id(a) a¶#define f(a) id(f)(a)¶id(f(1)) => f(1)
          ¶#define cat(a, b) a##b¶#define N 4¶#define join(a, b) cat(a, b)¶cat(x, N) join(x, N) => xN x4
          ¶#define cat(a, b, c) [a##b##c]¶cat(,,) cat(1,,) cat(,2,3) cat(<,<,=) => [] [1] [23] [<<=]
          ¶#define cat(a, b) a##b¶cat(1.5e+3, f) cat(x y, z w) => 1.5e+3f x yz w
          ¶#define str(a) #a¶str( x  +/**/"\\n"y ) => "x + \\"\\\\n\\"y"
          ¶#define v(a, ...) f(a, ##__VA_ARGS__)¶v(1) v(1, 2, 3) => f(1) f(1, 2, 3)
          ¶#define v(rest...) [rest]¶#define none() 1¶v() v(1, 2) none() => [] [1, 2] 1
          ¶#define minus -¶-minus minus- => - - - -
          ¶#define A (1)¶A¶#undef A¶A => (1) A
          ¶#define f(a, b) a b¶f(1,¶#ifdef f¶2¶#else¶3¶#endif¶) => 1 2
          ¶#def\\¶ine LO\\¶NG 1 \\ ¶+ 2¶LONG __LINE__ => 1 + 2 6
          ¶#if 0¶it's #endif¶#if 1 / 0¶#error¶#endif¶#elif 1¶a¶#elif 1 / 0¶b¶#else¶c¶#endif => a
          ¶#ifndef M_PI¶a¶#endif¶M_PI¶#undef M_PI¶#ifndef M_PI¶b¶#endif => M_PI b
          ¶#line 40 "other.cl"¶__LINE__ __FILE__ __COUNTER__ __COUNTER__ => #line 40 "other.cl" 40 "other.cl" 0 1
          """)
  void expandsAsCDoes(String text, String expected) {
    assertThat(tokens(expanded(text))).isEqualTo(tokens(expected));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1 + 2 * 3 == 7 && 7 / 2 == 3 && -7 % 2 == -1 && (1 | 2 ^ 7 & 5) == 7",
        "-1 < 0 && -1 > 0u && ~0ul >> 63 == 1 && -8 >> 1 == -4 && (1 ? -1 : 0u) > 0",
        "0x10 + 010 + 0b10 == 26 && 1L << 40 > INT_MAX && ULONG_MAX > 0",
        "'a' == 97 && '\\n' == 10 && '\\377' < 0 && '\\x41' == 'A'",
        "1 || 1 / 0",
        "0 ? 1 % 0 : !unknown",
        "defined cl_khr_fp64 && defined(GAMBOA_HAS_DOUBLE) && __OPENCL_VERSION__ == CL_VERSION_1_2",
        "!defined(__CUDA_ARCH__) && !defined __cplusplus && !__has_include(<absent.h>)"
      })
  void conditionsHold(String condition) {
    assertThat(
            tokens(expanded("#if " + condition + "¶yes¶#endif¶#if !(" + condition + ")¶no¶#endif")))
        .containsExactly("yes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          ¶#error too old => too old
          ¶#if 1¶ => lacks its #endif
          ¶#endif => has no #if
          ¶#if 1 +¶#endif => ends too soon
          ¶#if 1.5¶#endif => cannot have 1.5
          ¶#if 1 / 0¶#endif => divides by zero
          ¶#include "absent.h" => "absent.h" is not found
          ¶#incldue <a.h> => #incldue is not a directive
          ¶/* open¶ => never closed
          ¶void f() {¶ => { is never closed
          /**/#define f(a) a¶f(1, 2) => takes 1 arguments, not 2
          /**/#define f(a) a##+¶f(1) => 1+, which is no token
          """)
  void anErrorNamesItsLineAndCause(String text, String cause) {
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> expanded(text))
        .withMessageStartingWith("line 2: error: ")
        .withMessageContaining(cause);
  }

  @Test
  void macrosThatGrowOrNestWithoutMeasureAreRefused() {
    String doubling =
        IntStream.range(0, 40)
            .mapToObj(i -> "#define A%s A%s A%2$s¶".formatted(i, i + 1))
            .collect(Collectors.joining("", "#define A40 " + "x".repeat(1000) + "¶", "A0"));
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> expanded(doubling))
        .withMessageContaining("too much text");
    for (String start : List.of("#define f(a) a¶", "#define f¶#if ")) {
      assertThatExceptionOfType(BuildException.class)
          .isThrownBy(() -> expanded(start + "f(".repeat(2000) + "1" + ")".repeat(2000)))
          .withMessageContaining("nest");
    }
  }

  @Test
  void optionsDefineMacrosInTheirOrder() {
    assertThat(expanded("A T F(2) B", "-DA -w -D T=unsigned int", "-DF(x)=x -1", "-DB", "-U", "B"))
        .isEqualToIgnoringWhitespace("1 unsigned int 2 -1 B");
  }

  @Test
  void tokensKeepTheirPlacesAndPragmasGetLinesOfTheirOwn() {
    assertThat(expanded("#define N 4¶/* a¶*/ int  a;¶#pragma unroll N¶b _Pragma(\"unroll\") c"))
        .isEqualTo(
            """


               int  a;
            #pragma unroll 4
            b
            #line 5 "source"
            #pragma unroll
            #line 5 "source"
                                c
            """);
  }
}
