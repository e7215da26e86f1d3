package dev.gamboa.examples.offload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.examples.Example;
import dev.gamboa.examples.Pocl;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JacobiTest {
  @Test
  void convergesToAQuarterOfTheHotEdge() {
    assertThat(Example.of(Jacobi.class).run()).containsExactly("Centre: 25.0");
  }

  /** Sums in one order and a product by a power of two round alike everywhere. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 40, 41})
  void agreesWithPlainJava(int sweeps) {
    int n = 21;
    for (Device device : List.of(Pocl.device(), Devices.host())) {
      float[] plate = Jacobi.hotEdgedPlate(n);
      Jacobi.solve(device, plate, n, sweeps);
      assertThat(plate).containsExactly(inPlainJava(Jacobi.hotEdgedPlate(n), n, sweeps));
    }
  }

  @Test
  void iterationsCopyNothing() {
    assertThat(Example.of(CountJacobisCalls.class).onCudaTestDriver().run(1, 50))
        .containsExactly("launches=1 copies=3", "launches=50 copies=3");
  }

  private static float[] inPlainJava(float[] u, int n, int sweeps) {
    for (int sweep = 0; sweep < sweeps; sweep++) {
      float[] next = u.clone();
      for (int y = 1; y < n - 1; y++) {
        for (int x = 1; x < n - 1; x++) {
          int i = y * n + x;
          next[i] = (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]) / 4;
        }
      }
      u = next;
    }
    return u;
  }
}
