package dev.gamboa.internal.kernel.source;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BuildLogTest {
  /** As NVRTC 13.4 writes it. */
  @Test
  void theUsersLineIsFoundUnderANote() {
    String log =
        """
        gamboa-builtins(1): error: static assertion failed with "same"
        gamboa-builtins(1): note #3453-D: the final comparison was 8 == 4
                  detected during:
                    instantiation of "int g(T) [with T=long]" at line 9
                    instantiation of "int f(T) [with T=long]" at line 2 of source
        """;
    assertThat(BuildLog.cleaned(log, "k.cl"))
        .isEqualTo("k.cl(2): error: static assertion failed with \"same\"");
  }
}
