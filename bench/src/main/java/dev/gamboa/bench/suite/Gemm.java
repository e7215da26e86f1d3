package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Binding;
import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Loop;
import dev.gamboa.bench.rig.Rig;
import dev.gamboa.blas.Blas;
import dev.gamboa.blas.Matrix;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceStream;
import java.nio.file.Path;
import java.util.SplittableRandom;

/** One product of square matrices of floats and a wait, beside C's call of the same library. */
final class Gemm implements Workload {
  /** Every row of the result is checked in so many columns, since Java is slow at the whole. */
  private static final int CHECKED_COLUMNS = 2;

  private static final int WARM_UP_CALLS = 6000;

  private final Rig rig;
  private final int side;
  private final Blas blas;
  private final float[] left;
  private final float[] right;
  private final DeviceArray<float[]> a;
  private final DeviceArray<float[]> b;
  private final DeviceArray<float[]> c;

  Gemm(Rig rig, int side) {
    this.rig = rig;
    this.side = side;
    blas = Blas.on(rig.device());
    rig.onClose(blas::close);
    left = smallIntegers(1);
    right = smallIntegers(2);
    a = onDevice(left);
    b = onDevice(right);
    c = onDevice(left);
  }

  /** Their products add up exactly, in any order. */
  private float[] smallIntegers(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    float[] values = new float[side * side];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextInt(1, 9);
    }
    return values;
  }

  private DeviceArray<float[]> onDevice(float[] values) {
    DeviceArray<float[]> array = rig.stream().upload(values);
    rig.onClose(array::close);
    return array;
  }

  @Override
  public Loop gamboa() {
    DeviceStream stream = rig.stream();
    Matrix<float[]> first = Matrix.of(a, side, side);
    Matrix<float[]> second = Matrix.of(b, side, side);
    Matrix<float[]> product = Matrix.of(c, side, side);
    // A product takes so long that the timed ones alone would leave our side of it interpreted.
    Matrix<float[]> one = Matrix.of(a.subarray(0, 1), 1, 1);
    Matrix<float[]> square = Matrix.of(c.subarray(0, 1), 1, 1);
    for (int i = 0; i < WARM_UP_CALLS; i++) {
      blas.gemm(stream, one, one, square);
      stream.synchronize();
    }
    return count -> {
      for (int i = 0; i < count; i++) {
        blas.gemm(stream, first, second, product);
        stream.synchronize();
      }
    };
  }

  @Override
  public Loop foreign(Binding binding) {
    Path library = Blas.libraryFor(rig.device()).orElseThrow().file().orElseThrow();
    return rig.baseline()
        .gemm(library, a.handle().address(), b.handle().address(), c.handle().address(), side);
  }

  @Override
  public void verify(Contender contender, Runnable onePass) {
    rig.stream().fill(c, (byte) 0);
    rig.stream().synchronize();
    onePass.run();
    float[] product = rig.stream().download(c);
    for (int i = 0; i < CHECKED_COLUMNS; i++) {
      int column = i * (side - 1) / (CHECKED_COLUMNS - 1);
      float[] factors = new float[side];
      for (int k = 0; k < side; k++) {
        factors[k] = right[k * side + column];
      }
      for (int row = 0; row < side; row++) {
        float expected = 0;
        for (int k = 0; k < side; k++) {
          expected += left[row * side + k] * factors[k];
        }
        if (product[row * side + column] != expected) {
          throw new IllegalStateException("row " + row + " is wrong in column " + column);
        }
      }
    }
  }
}
