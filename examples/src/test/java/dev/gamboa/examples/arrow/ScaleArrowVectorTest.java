package dev.gamboa.examples.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.examples.Example;
import org.junit.jupiter.api.Test;

class ScaleArrowVectorTest {
  private static final String DOUBLED = "[2.0, 4.0, null, 8.0] in place";

  private final Example example =
      Example.of(ScaleArrowVector.class).option("--add-opens=java.base/java.nio=ALL-UNNAMED");

  @Test
  void onPocl() {
    assertThat(example.run()).containsExactly(DOUBLED);
  }

  @Test
  void onTheCudaTestDriver() {
    assertThat(example.onCudaTestDriver().run()).containsExactly(DOUBLED);
  }
}
