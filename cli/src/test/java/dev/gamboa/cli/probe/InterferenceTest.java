package dev.gamboa.cli.probe;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterferenceTest {
  @ParameterizedTest
  @CsvSource({
    "950, 3, so it waited, was not held up",
    "950, 940, so it waited, was held up",
    "120, 110, so it did not wait, was not held up"
  })
  void aTimeNearTheKernelsIsAWait(int action, int roundTrip, String ofAction, String ofOther) {
    Bystander.Slowest other = new Bystander.Slowest(9, ofMillis(1), ofMillis(roundTrip));

    assertThat(new Interference(ofMillis(1000), ofMillis(action), other).describe())
        .startsWith(action + ".00 ms beside a kernel of 1000.00 ms")
        .contains(ofAction, ofOther)
        .endsWith(roundTrip + ".00 ms");
  }
}
