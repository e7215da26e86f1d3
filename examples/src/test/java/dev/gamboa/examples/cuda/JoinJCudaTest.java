package dev.gamboa.examples.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.examples.Example;
import org.junit.jupiter.api.Test;

class JoinJCudaTest {
  @Test
  void ourKernelRunsBetweenJCudasCopies() {
    // JCuda's native library is linked to libcuda.so.1 by name.
    assertThat(
            Example.of(JoinJCuda.class)
                .onCudaTestDriver()
                .variable("LD_LIBRARY_PATH", Example.CUDA_TEST_DRIVER.getParent())
                .run())
        .containsExactly("[2.0, 4.0, 6.0]");
  }
}
