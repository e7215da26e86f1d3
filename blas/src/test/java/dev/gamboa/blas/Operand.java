package dev.gamboa.blas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A batch of matrices in a random layout, and a copy in plain Java. Its elements are small whole
 * numbers, so every sum is exact. All around them is NaN, which spoils a result that reads it.
 */
final class Operand {
  final int count;
  final int rows;
  final int columns;

  private final boolean transposed;
  private final int offset;
  private final int rowStride;
  private final int batchStride;
  private final double[] memory;
  private DeviceArray<Object> whole;

  private Operand(Random random, int count, int rows, int columns, boolean isVector) {
    this.count = count;
    this.rows = rows;
    this.columns = columns;
    this.transposed = !isVector && random.nextBoolean();
    this.offset = new int[] {0, 0, 1, 7, 64}[random.nextInt(5)];
    int height = transposed ? columns : rows;
    int width = transposed ? rows : columns;
    int gap = isVector || random.nextBoolean() ? 0 : random.nextInt(1, 5);
    boolean sideBySide = count > 1 && random.nextInt(4) == 0;
    this.rowStride = (sideBySide ? count * width : width) + gap;
    this.batchStride = sideBySide ? width : height * rowStride + 3 * random.nextInt(2);
    this.memory = new double[offset + count * batchStride + height * rowStride + 2];
    Arrays.fill(memory, Double.NaN);
    update((_, _, _) -> random.nextInt(-3, 4));
  }

  static Operand matrices(Random random, int count, int rows, int columns) {
    return new Operand(random, count, rows, columns, false);
  }

  /** Returns a single column with no gaps. */
  static Operand vector(Random random, int length) {
    return new Operand(random, 1, length, 1, true);
  }

  interface Value {
    double at(int matrix, int row, int column);
  }

  void update(Value value) {
    for (int n = 0; n < count; n++) {
      for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
          memory[index(n, i, j)] = value.at(n, i, j);
        }
      }
    }
  }

  double get(int matrix, int row, int column) {
    return memory[index(count == 1 ? 0 : matrix, row, column)];
  }

  private int index(int n, int i, int j) {
    return offset + n * batchStride + (transposed ? j * rowStride + i : i * rowStride + j);
  }

  @SuppressWarnings("unchecked") // The tests choose the type as they run.
  void upload(DeviceScope scope, Element element) {
    float[] floats = new float[memory.length];
    short[] halves = new short[memory.length];
    for (int i = 0; i < memory.length; i++) {
      floats[i] = (float) memory[i];
      halves[i] = Float.floatToFloat16(floats[i]);
    }
    DeviceArray<?> uploaded =
        switch (element) {
          case FLOAT -> scope.upload(floats);
          case DOUBLE -> scope.upload(memory);
          case HALF -> scope.upload(halves);
        };
    whole = (DeviceArray<Object>) uploaded;
  }

  DeviceArray<Object> array() {
    return whole.subarray(offset, rows);
  }

  Matrix<Object> matrix() {
    DeviceArray<Object> rest = whole.subarray(offset, memory.length - offset);
    Matrix<Object> first =
        transposed
            ? Matrix.of(rest, columns, rows, rowStride).transposed()
            : Matrix.of(rest, rows, columns, rowStride);
    return count == 1 ? first : first.batch(count, batchStride);
  }

  /** Compares the whole array, so that a write between the elements shows too. */
  void assertOnDevice(DeviceStream stream) {
    Object values = stream.download(whole);
    double[] found =
        IntStream.range(0, memory.length)
            .mapToDouble(
                i ->
                    switch (values) {
                      case float[] floats -> floats[i];
                      case short[] halves -> Float.float16ToFloat(halves[i]);
                      default -> ((double[]) values)[i];
                    })
            .toArray();
    assertThat(withoutNegativeZeros(found)).isEqualTo(withoutNegativeZeros(memory));
  }

  private static double[] withoutNegativeZeros(double[] values) {
    return Arrays.stream(values).map(value -> value + 0.0).toArray();
  }
}
