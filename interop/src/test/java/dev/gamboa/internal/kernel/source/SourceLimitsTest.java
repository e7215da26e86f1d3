package dev.gamboa.internal.kernel.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceLimitsTest {
  private static String body(String before, String piece, int times, String after) {
    return "kernel void k() {\n" + before + piece.repeat(times) + after + "}";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' | 'if (v == 1) r = 1; else ' | r = 2;
          '' | 'if (v) { r = 1; } else ' | {}
          '' | 'while (v) ' | ;
          '' | 'case 1: ' | ;
          r = v | + v | ;
          r = | (int) | v;
          r = | ~ | v;
          r = | v ? 1 : | v;
          r = v | , v | ;
          r = p | .next | ;
          r = | ( | v;
          '' | { | ;
          """)
  void refusesEachWayToNestTooDeeply(String before, String piece, String after) {
    var _ = SourceLimits.checked(body(before, piece, 20_000, after));
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> SourceLimits.checked(body(before, piece, 50_001, after)))
        .withMessageContainingAll("line 2", "50000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' | r += v * 2; | ''
          '' | if (v) { r = 1; } else { r = 2; } | ''
          float table[] = { | -1.5f, | };
          int table[][2] = { | {1, -2}, | };
          switch (v) { | case 1: r = 2; break; | }
          """)
  void acceptsWhatIsOnlyLong(String before, String piece, String after) {
    assertThat(SourceLimits.checked(body(before, piece, 100_000, after)).all())
        .hasSizeGreaterThan(100_000);
  }

  @Test
  void aDeviceRefusesTooMuchTextBeforeAnyCompilerSeesIt() {
    Source source = Source.openCl(" ".repeat((64 << 20) + 1));
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> Devices.host().compile(source))
        .withMessageContaining("the limit is 67108864");
  }
}
