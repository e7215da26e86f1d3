package dev.gamboa.cli.check;

import dev.gamboa.blas.Blas;
import dev.gamboa.blas.Matrix;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.Recording;
import java.util.Arrays;
import java.util.function.BiConsumer;

/** The vendor's BLAS through {@link Blas}. Every sum is exact. */
final class BlasCases {
  private static final float NAN = Float.NaN;

  private BlasCases() {}

  /** The product with the identity is large enough for tensor cores, and TF32 would round it. */
  static void gemm(Trial trial) {
    withBlas(
        trial,
        (blas, scope) -> {
          var a = Matrix.of(scope.upload(new float[] {1, 4, NAN, 2, 5, NAN, 3, 6}), 3, 2, 3);
          var b = Matrix.of(scope.upload(new float[] {1, 0, 0, 1, 1, 1, 2, 0, 0, 2, 1, 0}), 3, 2);
          var c = scope.upload(new float[] {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN});
          blas.gemm(trial.stream, a.transposed(), b.batch(2), Matrix.of(c, 2, 2).batch(2));
          expect(trial, "the batch of products", c, 4, 5, 10, 11, 5, 4, 14, 10);

          int n = 256;
          float[] fine = new float[n * n];
          float[] identity = new float[n * n];
          for (int i = 0; i < n * n; i++) {
            fine[i] = 1 + i * 0x1p-23f;
            identity[i] = i % (n + 1) == 0 ? 1 : 0;
          }
          var product = Matrix.of(scope.upload(new float[n * n]), n, n);
          var values = Matrix.of(scope.upload(fine), n, n);
          blas.gemm(trial.stream, values, Matrix.of(scope.upload(identity), n, n), product);
          expect(trial, "the product with the identity", product.array(), fine);
        });
  }

  static void vectors(Trial trial) {
    withBlas(
        trial,
        (blas, scope) -> {
          var a = Matrix.of(scope.upload(new float[] {1, 2, 3, 4, 5, 6}), 2, 3);
          var x = scope.upload(new float[] {NAN, 1, 0, 2}).subarray(1, 3);
          var y = scope.upload(new float[] {NAN, NAN, NAN});
          blas.gemv(trial.stream, a, x, y.subarray(0, 2));
          blas.axpy(trial.stream, 3, x.subarray(0, 2), y.subarray(0, 2));
          blas.scal(trial.stream, 0.5, y.subarray(0, 2));
          blas.dot(trial.stream, x, x, y.subarray(2, 1));
          expect(trial, "the vector", y, 5, 8, 5);
        });
  }

  static void inDouble(Trial trial) {
    withBlas(
        trial,
        (blas, scope) -> {
          var a = Matrix.of(scope.upload(new double[] {1, 0x1p-40}), 1, 2);
          var c = scope.upload(new double[] {1});
          var ones = Matrix.of(scope.upload(new double[] {1, 1}), 2, 1);
          blas.gemm(trial.stream, 2, a, ones, 3, Matrix.of(c, 1, 1));
          Expect.equal("the product", trial.stream.download(c)[0], 5 + 0x1p-39);
        });
  }

  /** A sum in half precision would stop growing at 2,048. */
  static void inHalf(Trial trial) {
    withBlas(
        trial,
        (blas, scope) -> {
          short[] ones = new short[3000];
          Arrays.fill(ones, Float.floatToFloat16(1));
          var row = Matrix.of(scope.upload(ones), 1, ones.length);
          var c = scope.upload(new short[1]);
          blas.gemm(trial.stream, row, row.transposed(), Matrix.of(c, 1, 1));
          Expect.equal("the sum", Float.float16ToFloat(trial.stream.download(c)[0]), 3000f);
        });
  }

  /** No routine runs before the capture, and no event orders the two streams. */
  static void recording(Trial trial) {
    withBlas(
        trial,
        (blas, scope) -> {
          var a = Matrix.of(scope.upload(new float[] {1, 2, 3, 4}), 2, 2);
          var c = scope.upload(new float[5]);
          try (DeviceStream other = trial.device.newStream();
              Recording step =
                  trial.device.record(
                      on -> {
                        blas.gemm(on, 1, a, a, 1, Matrix.of(c, 2, 2));
                        blas.dot(on, a.array(), c.subarray(0, 4), c.subarray(4, 1));
                      })) {
            trial.stream.replay(step);
            other.replay(step);
            expect(trial, "two replays' result", c, 14, 20, 30, 44, 320);
          }
        });
  }

  private static void withBlas(Trial trial, BiConsumer<Blas, DeviceScope> body) {
    trial.onlyOffTheHost("the host has no BLAS");
    trial.onlyInCopyMode("the memory makes no difference");
    if (trial.device.info().type() == DeviceType.CPU) {
      throw new EarlyVerdict(Verdict.NOT_APPLICABLE, "CLBlast takes a minute to compile for a CPU");
    }
    try (Blas blas = Blas.on(trial.device);
        DeviceScope scope = trial.stream.scope()) {
      body.accept(blas, scope);
    }
  }

  private static void expect(
      Trial trial, String what, DeviceArray<float[]> actual, float... expected) {
    float[] values = trial.stream.download(actual);
    int first = Arrays.mismatch(values, expected);
    if (first >= 0) {
      Expect.equal("element " + first + " of " + what, values[first], expected[first]);
    }
  }
}
