package dev.gamboa.blas;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.UnavailableException;
import java.util.BitSet;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What is refused before any library sees it. */
@ParameterizedClass
@MethodSource("dev.gamboa.blas.TestDevices#all")
class ChecksTest {
  @Parameter Device device;

  private Blas blas;
  private DeviceStream stream;
  private DeviceScope scope;
  private DeviceArray<float[]> x;
  private DeviceArray<float[]> y;

  @BeforeEach
  void open() {
    blas = Blas.on(device);
    stream = device.newStream();
    scope = stream.scope();
    x = scope.allocate(JAVA_FLOAT, 64);
    y = scope.allocate(JAVA_FLOAT, 64);
  }

  @AfterEach
  void close() {
    scope.close();
    stream.close();
    blas.close();
    new TestDriver(device).assertClean();
  }

  private static void assertRefused(String message, ThrowingCallable call) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }

  @Test
  void shapesThatDoNotFit() {
    Matrix<float[]> a = Matrix.of(x, 2, 3);
    assertRefused(
        "A 2 x 3 matrix times a 2 x 3 matrix does not give a 2 x 3 matrix",
        () -> blas.gemm(stream, a, a, Matrix.of(y, 2, 3)));
    assertRefused("give a 3 x 2", () -> blas.gemm(stream, a, a.transposed(), Matrix.of(y, 3, 2)));
    assertRefused("give a 2 x 3", () -> blas.gemm(stream, a, a.transposed(), Matrix.of(y, 2, 3)));
    assertRefused(
        "in a batch of 2",
        () -> blas.gemm(stream, a.batch(2), a.transposed(), Matrix.of(y, 2, 2).batch(3)));
    assertRefused("vector of 64", () -> blas.gemv(stream, a, x, y.subarray(0, 2)));
    assertRefused("vector of 64", () -> blas.gemv(stream, a, x.subarray(0, 3), y));
    assertRefused("batch", () -> blas.gemv(stream, a.batch(2), x.subarray(0, 3), y.subarray(0, 2)));
    assertRefused("64 and 3", () -> blas.axpy(stream, 1, x, y.subarray(0, 3)));
    assertRefused("one element, not 64", () -> blas.dot(stream, x, x, y));
  }

  @Test
  void viewsThatDoNotFitTheirArray() {
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Matrix.of(x, 8, 8, 9))
        .withMessage(
            "A 8 x 8 matrix with a row stride of 9 needs 71 elements, and its array has 64");
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Matrix.of(x, 4, 4).batch(5));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Matrix.of(x, 1L << 32, 1L << 32));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Matrix.of(x, 1, 1).batch(5, 1L << 62));
    assertRefused("-1 rows", () -> Matrix.of(x, -1, 4));
    assertRefused("start 3 apart", () -> Matrix.of(x, 4, 4, 3));
    assertRefused("-2 matrices", () -> Matrix.of(x, 4, 4).batch(-2));
    assertRefused("batch already", () -> Matrix.of(x, 2, 2).batch(2).batch(2));
  }

  @Test
  @SuppressWarnings("unchecked") // The mistake under test.
  void typesThatDoNotFit() {
    var doubles = (DeviceArray<float[]>) (DeviceArray<?>) scope.allocate(JAVA_DOUBLE, 64);
    DeviceArray<short[]> halves = scope.allocate(JAVA_SHORT, 4);

    assertRefused("DOUBLE and the output of type FLOAT", () -> blas.axpy(stream, 1, doubles, y));
    assertRefused("not int[]", () -> Matrix.of(scope.allocate(JAVA_INT, 4), 2, 2));
    assertRefused("Only gemm takes halves", () -> blas.scal(stream, 2, halves));
    if (TestDevices.isOpenCl(device)) {
      Matrix<short[]> a = Matrix.of(halves, 1, 1);
      assertThatThrownBy(() -> blas.gemm(stream, a, a, Matrix.of(halves.subarray(2, 1), 1, 1)))
          .isInstanceOf(UnavailableException.class)
          .hasMessageContaining("CLBlast cannot sum halves as floats");
    }
  }

  @Test
  void outputsThatCannotBeWritten() {
    Matrix<float[]> a = Matrix.of(x, 2, 2);
    assertRefused("read-only", () -> blas.scal(stream, 2, y.asReadOnly()));
    assertRefused("overlaps an input", () -> blas.gemm(stream, a, Matrix.of(y, 2, 2), a));
    assertRefused("overlaps an input", () -> blas.dot(stream, x, y, y.subarray(63, 1)));
    assertRefused(
        "overlaps an input", () -> blas.axpy(stream, 1, x.subarray(3, 8), x.subarray(10, 8)));
    assertRefused(
        "matrices overlap", () -> blas.gemm(stream, a, a, Matrix.of(y, 2, 2).batch(2, 3)));
    try (var alias = stream.borrow(y.handle(), y.byteSize())) {
      assertRefused("overlaps an input", () -> blas.axpy(stream, 1, alias.as(float[].class), y));
    }
  }

  @Test
  void blocksOfOneMatrixAreRefusedOnlyIfTheyShareAnElement() {
    Random random = new Random(24);
    for (int i = 0; i < 2000; i++) {
      BitSet read = new BitSet();
      BitSet written = new BitSet();
      Matrix<float[]> a = block(random, 2, 3, read);
      Matrix<float[]> c = block(random, 2, 2, written);

      Throwable refusal =
          catchThrowable(
              () -> device.record(on -> blas.gemm(on, 0, a, Matrix.of(y, 3, 2), 1, c)).close());

      assertThat(refusal != null)
          .as("%s and %s", read, written)
          .isEqualTo(read.intersects(written));
    }
  }

  private Matrix<float[]> block(Random random, int rows, int columns, BitSet elements) {
    int start = random.nextInt(40);
    for (int row = 0; row < rows; row++) {
      elements.set(start + 8 * row, start + 8 * row + columns);
    }
    return Matrix.of(x.subarray(start, 64 - start), rows, columns, 8);
  }

  @Test
  void sizesBeyondTheLibrarysIntegers() {
    Matrix<float[]> wide = Matrix.of(x, 1, 1, 1L << 31);
    assertRefused("int", () -> blas.gemm(stream, wide, wide, Matrix.of(y, 1, 1)));
  }

  @Test
  void memoryOfAnotherDevice() {
    try (DeviceStream host = Devices.host().newStream();
        DeviceArray<float[]> theirs = host.allocate(JAVA_FLOAT, 64)) {
      assertRefused("another device", () -> blas.axpy(stream, 1, theirs, y));
      assertThatIllegalArgumentException().isThrownBy(() -> blas.axpy(host, 1, x, y));
    }
  }

  @Test
  void theHost() {
    assertThat(Blas.libraryFor(Devices.host())).isEmpty();
    assertThatThrownBy(() -> Blas.on(Devices.host()))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("needs a CUDA, HIP or OpenCL device");
  }

  @Test
  void whatIsClosed() {
    Blas second = Blas.on(device);
    second.close();
    second.close();
    assertThatIllegalStateException().isThrownBy(() -> second.scal(stream, 2, x));

    blas.scal(stream, 2, x);
    Matrix<float[]> a = Matrix.of(x, 2, 2);
    x.close();
    assertThatIllegalStateException().isThrownBy(() -> blas.gemm(stream, a, a, Matrix.of(y, 2, 2)));
  }
}
