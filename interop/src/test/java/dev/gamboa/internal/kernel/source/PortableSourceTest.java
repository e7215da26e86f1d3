package dev.gamboa.internal.kernel.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PortableSourceTest {
  private static String checked(String text) {
    return PortableSource.checked(Tokens.of(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "__kernel void k(__local int *x) {}",
        "__kernel void k() { __local int a[4];\t__local int *p = a; }",
        "__kernel void k() { int local *p; }",
        "__kernel void k() { __local int a[4], *p; }",
        "__kernel void k() { { __local int a; } }",
        "__kernel void k() { typedef __local int t; }",
        "__kernel void k(); void helper() { __local int a; }",
        "__kernel void k() {} void helper() { __local int a; }",
        "#define SHARED __local",
        "__kernel void k(__constant int *x) {}",
        "void helper(constant int *x) {}",
        "__kernel void k(__global float4 *x) {}",
        "#define V uchar16",
        "int helper(int x) { return work_group_reduce_add(x); }"
      })
  void refusesByLine(String text) {
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> checked("/* one\r\n two */\r\n" + text))
        .withMessageStartingWith("line 3: error: ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "__kernel void k() { __local int a[2 * N], b; volatile __local float c; }",
        "__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k() { if (1) {} __local int"
            + " a; }",
        "__constant int table[2] = {1, 2};",
        """
        // __local float4 \\
         local *p
        /* local */ int my_local, float42; char *s = "local \\" int2";
        """
      })
  void leavesPortableTextAlone(String text) {
    assertThat(checked(text)).isEqualTo(text);
  }

  @Test
  void prefixesBareQualifiersAndGivesReductionsTheirScratch() {
    assertThat(
            checked(
                "kernel void k(global int *x) {local int a; *x = work_group_reduce_add(1) +"
                    + " work_group_reduce_max(2);}"))
        .isEqualTo(
            "__kernel void k(__global int *x) {GAMBOA_REDUCE_SCRATCH __local int a; *x ="
                + " work_group_reduce_add(1) + work_group_reduce_max(2);}");
  }

  @Test
  void turnsDefinitionsIntoTextAndChecksThem() {
    Source source =
        Source.portable("x").withOptions("-DA", "-w", "-D T=unsigned int", "-DF(x)=x==1");
    assertThat(PortableSource.prepare(source, Tokens.of("x")))
        .isEqualTo(
            Source.portable("#define A 1\n#define T unsigned int\n#define F(x) x==1\n#line 1\nx")
                .withOptions("-w"));
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> PortableSource.prepare(source.withOptions("-DV=float4"), Tokens.of("x")));
  }
}
