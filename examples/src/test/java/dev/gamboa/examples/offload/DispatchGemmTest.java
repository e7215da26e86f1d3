package dev.gamboa.examples.offload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.examples.Example;
import org.junit.jupiter.api.Test;

class DispatchGemmTest {
  private static final String PRODUCT = "[1.0, 2.0, 3.0, 6.0, 4.0, 5.0, 6.0, 15.0]";

  private final Example example = Example.of(DispatchGemm.class);

  @Test
  void picksClBlastOnOpenCl() {
    assertThat(example.run()).containsExactly("CLBlast: " + PRODUCT);
  }

  /** The stand-in shows that the arguments, context and stream are right, not that cuBLAS runs. */
  @Test
  void picksCuBlasOnCuda() {
    assertThat(example.onCudaTestDriver().run()).containsExactly("cuBLAS: " + PRODUCT);
  }

  @Test
  void picksJavaWithNoDevice() {
    assertThat(example.variable("OMP_TARGET_OFFLOAD", "disabled").run())
        .containsExactly("Java: " + PRODUCT);
  }
}
