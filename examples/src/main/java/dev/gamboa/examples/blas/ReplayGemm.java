package dev.gamboa.examples.blas;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.blas.Blas;
import dev.gamboa.blas.Matrix;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.Source;
import java.util.Arrays;
import java.util.function.Consumer;

/** A matrix product between two kernels, recorded once and replayed with a changing argument. */
public final class ReplayGemm {
  private static final int REPLAYS = 100;

  private static final Source KERNELS =
      Source.portable(
          """
          __kernel void weigh(float weight, __global const float *x, __global float *y, int n) {
            int i = get_global_id(0);
            if (i < n) y[i] = weight * x[i];
          }

          __kernel void add(__global const float *x, __global float *total, int n) {
            int i = get_global_id(0);
            if (i < n) total[i] += x[i];
          }
          """);

  private ReplayGemm() {}

  public static void main(String[] args) {
    System.out.println(Arrays.toString(run(Devices.defaultDevice())));
  }

  /** Returns the sum of (w A) B for each weight w from 1 to 100. */
  public static float[] run(Device device) {
    try (Blas blas = Blas.on(device);
        Program program = device.compile(KERNELS);
        DeviceStream stream = device.newStream();
        DeviceScope scope = stream.scope()) {
      var a = scope.upload(new float[] {1, 2, 3, 4, 5, 6});
      var b = Matrix.of(scope.upload(new float[] {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1}), 3, 4);
      var total = scope.upload(new float[2 * 4]);
      var weighed = scope.allocate(JAVA_FLOAT, a.length());
      var product = scope.allocate(JAVA_FLOAT, total.length());
      Launch weigh = program.kernel("weigh").prepare(Grid.covering(6), 0f, a, weighed, 6);
      Consumer<Operations> step =
          on -> {
            on.launch(weigh);
            blas.gemm(on, Matrix.of(weighed, 2, 3), b, Matrix.of(product, 2, 4));
            on.launch(program.kernel("add"), Grid.covering(8), product, total, 8);
          };
      // A run with weight 0 lets the library load its kernels before it is captured.
      step.accept(stream);
      try (Recording recording = device.record(step::accept)) {
        for (int weight = 1; weight <= REPLAYS; weight++) {
          recording.update(weigh.setFloat(0, weight));
          stream.replay(recording);
        }
      }
      return stream.download(total);
    }
  }
}
