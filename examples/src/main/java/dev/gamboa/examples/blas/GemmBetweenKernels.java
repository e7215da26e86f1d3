package dev.gamboa.examples.blas;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.blas.Blas;
import dev.gamboa.blas.Matrix;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import java.util.Arrays;

/** Our kernel, then the vendor's matrix product, then our kernel, all on one stream. */
public final class GemmBetweenKernels {
  private GemmBetweenKernels() {}

  public static void main(String[] args) {
    System.out.println(Arrays.toString(run(Devices.defaultDevice())));
  }

  /** Returns 10 (2 A) B. */
  public static float[] run(Device device) {
    try (Blas blas = Blas.on(device);
        Program program = Floats.compile(device);
        DeviceStream stream = device.newStream();
        DeviceScope scope = stream.scope()) {
      var a = Matrix.of(scope.upload(new float[] {1, 2, 3, 4, 5, 6}), 2, 3);
      var b = Matrix.of(scope.upload(new float[] {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1}), 3, 4);
      var c = Matrix.of(scope.allocate(JAVA_FLOAT, 2 * 4), 2, 4);
      enqueue(stream, program, blas, a, b, c);
      return stream.download(c.array());
    }
  }

  /** The stream orders the three steps, so the host waits for none of them. */
  static void enqueue(
      Operations on,
      Program program,
      Blas blas,
      Matrix<float[]> a,
      Matrix<float[]> b,
      Matrix<float[]> c) {
    Floats.scale(on, program, a.array(), 2);
    blas.gemm(on, a, b, c);
    Floats.scale(on, program, c.array(), 10);
  }
}
