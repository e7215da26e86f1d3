package dev.gamboa.examples.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.examples.Example;
import org.junit.jupiter.api.Test;

class AdoptionTest {
  @Test
  void runsOnLwjglsQueueAndBuffer() {
    assertThat(Example.of(AdoptFromLwjgl.class).run()).containsExactly("[2.0, 4.0, 6.0]");
  }

  @Test
  void runsOnJoclsQueueAndReleasesItsBufferAfterwards() {
    assertThat(Example.of(AdoptFromJocl.class).run())
        .containsExactly("[2.0, 4.0, 6.0]", "released");
  }
}
