package dev.gamboa.examples.loaders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.examples.Example;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TwoClassLoadersTest {
  private static final List<String> BOTH_WORK_AND_THE_JVM_IS_SOUND =
      List.of(
          "[2.0, 4.0, 6.0] [2.0, 4.0, 6.0]",
          "[2.0, 4.0, 6.0]",
          "handlers kept: true",
          "ArithmeticException",
          "StackOverflowError");

  @ParameterizedTest
  @ValueSource(ints = {0, 50})
  void onPocl(int lateByMillis) {
    assertThat(Example.of(TwoCopies.class).run(lateByMillis))
        .isEqualTo(BOTH_WORK_AND_THE_JVM_IS_SOUND);
  }

  @Test
  void onTheCudaTestDriver() {
    assertThat(Example.of(TwoCopies.class).onCudaTestDriver().run(0))
        .isEqualTo(BOTH_WORK_AND_THE_JVM_IS_SOUND);
  }
}
