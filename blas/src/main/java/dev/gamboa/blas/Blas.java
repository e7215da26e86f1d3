package dev.gamboa.blas;

import static java.util.Objects.requireNonNull;

import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Operations;
import dev.gamboa.device.UnavailableException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.Validate;

/**
 * Matrix and vector products by the device's own library: cuBLAS, hipBLAS or CLBlast.
 *
 * {@snippet :
 * try (Blas blas = Blas.on(device)) {
 *   blas.gemm(stream, Matrix.of(a, m, k), Matrix.of(b, k, n), Matrix.of(c, m, n));
 * }
 * }
 *
 * <p>Each routine is queued on a stream of the device or added to a recording, and does not wait
 * for the device. It reads its inputs and writes its last operand, and is ordered with other
 * streams as a kernel is. Safe from any thread, and on any number of streams at once.
 *
 * <p>The operands of a routine have one type: {@code float[]}, {@code double[]}, or in {@code gemm}
 * also {@code short[]} for halves. Factors are rounded to {@code float} unless the operands are
 * doubles. A term whose factor is 0 is not read, so an infinity or NaN in it does no harm.
 *
 * <p>Every routine throws {@link IllegalArgumentException}, and queues nothing, if the shapes or
 * types do not fit, if an operand is of another device or too large for the library's integers, or
 * if the output is read-only or overlaps an input. It throws {@link UnavailableException} for a
 * type that the device or its library does not have.
 */
public final class Blas implements AutoCloseable {
  private final Device device;
  private final Library library;
  private final AtomicBoolean closed = new AtomicBoolean();

  private Blas(Device device) {
    this.device = device;
    this.library = Libraries.acquire(device);
  }

  /**
   * Opens the library of a device. That is slow and may wait for the device, so keep the result.
   * The caller closes it. All that are open on one device share their handles and workspaces.
   *
   * @throws UnavailableException if the library is missing, when the message says what to install,
   *     or if the device is the host or offers HSA alone
   */
  public static Blas on(Device device) {
    return new Blas(requireNonNull(device, "device"));
  }

  /** Returns the library that {@link #on} needs for a device, or empty if none can serve it. */
  public static Optional<NativeLibrary> libraryFor(Device device) {
    return Libraries.nativeFor(device);
  }

  /** Sets {@code c} to {@code a b}. */
  public <A> void gemm(Operations on, Matrix<A> a, Matrix<A> b, Matrix<A> c) {
    gemm(on, 1, a, b, 0, c);
  }

  /**
   * Sets {@code c} to {@code alpha a b + beta c}. Halves are summed as floats.
   *
   * <p>If {@code c} is a batch, each input is a batch of the same count, or one matrix that serves
   * every product.
   */
  public <A> void gemm(
      Operations on, double alpha, Matrix<A> a, Matrix<A> b, double beta, Matrix<A> c) {
    if (a.columns() != b.rows()
        || a.rows() != c.rows()
        || b.columns() != c.columns()
        || (a.batchCount() != 1 && a.batchCount() != c.batchCount())
        || (b.batchCount() != 1 && b.batchCount() != c.batchCount())) {
      throw new IllegalArgumentException("A %s times a %s does not give a %s".formatted(a, b, c));
    }
    check(on, c, a, b);
    if (c.isTransposed) {
      multiply(on, alpha, b.transposed(), a.transposed(), beta, c.transposed());
    } else {
      multiply(on, alpha, a, b, beta, c);
    }
  }

  private void multiply(
      Operations on, double alpha, Matrix<?> a, Matrix<?> b, double beta, Matrix<?> c) {
    if (c.isEmpty()) {
      return;
    }
    if (!a.isEmpty() && c.element.round(alpha) != 0) {
      library.gemm(on, alpha, a, b, beta, c);
    } else if (c.element == Element.HALF && c.element.round(beta) != 0) {
      // There is no SCAL of halves. The libraries that have halves do not read an unused term.
      library.gemm(on, 0, a, b, beta, c);
    } else {
      scale(on, beta, c);
    }
  }

  /** Sets {@code y} to {@code a x}. */
  public <A> void gemv(Operations on, Matrix<A> a, DeviceArray<A> x, DeviceArray<A> y) {
    gemv(on, 1, a, x, 0, y);
  }

  /** Sets {@code y} to {@code alpha a x + beta y}. The matrix may not be a batch. */
  public <A> void gemv(
      Operations on, double alpha, Matrix<A> a, DeviceArray<A> x, double beta, DeviceArray<A> y) {
    if (a.columns() != x.length() || a.rows() != y.length() || a.batchCount() != 1) {
      throw new IllegalArgumentException(
          "A %s times a vector of %s does not give a vector of %s"
              .formatted(a, x.length(), y.length()));
    }
    Matrix<A> input = vector(x);
    Matrix<A> output = vector(y);
    check(on, output, a, input);
    if (a.isEmpty() || a.element.round(alpha) == 0) {
      scale(on, beta, output);
    } else {
      library.gemv(on, alpha, a, input, beta, output);
    }
  }

  /** Adds {@code alpha x} to {@code y}, which has the same length. */
  public <A> void axpy(Operations on, double alpha, DeviceArray<A> x, DeviceArray<A> y) {
    checkSameLength(x, y);
    Matrix<A> input = vector(x);
    Matrix<A> output = vector(y);
    check(on, output, input);
    if (!output.isEmpty() && output.element.round(alpha) != 0) {
      library.axpy(on, alpha, input, output);
    }
  }

  /** Multiplies {@code x} by {@code alpha}. */
  public <A> void scal(Operations on, double alpha, DeviceArray<A> x) {
    Matrix<A> output = vector(x);
    check(on, output);
    scale(on, alpha, output);
  }

  /** Sets the one element of {@code result} to the dot product of two vectors of one length. */
  public <A> void dot(Operations on, DeviceArray<A> x, DeviceArray<A> y, DeviceArray<A> result) {
    checkSameLength(x, y);
    Validate.isTrue(
        result.length() == 1,
        "A dot product is one element, not %d; use subarray",
        result.length());
    Matrix<A> first = vector(x);
    Matrix<A> second = vector(y);
    Matrix<A> output = vector(result);
    check(on, output, first, second);
    if (first.isEmpty()) {
      scale(on, 0, output);
    } else {
      library.dot(on, first, second, output);
    }
  }

  /** The libraries disagree on empty sums and on 0 times NaN, so those cases end here. */
  private void scale(Operations on, double factor, Matrix<?> output) {
    if (output.isEmpty() || factor == 1) {
      return;
    }
    if (!output.isDense(output.batchCount())) {
      for (long i = 0; i < output.batchCount(); i++) {
        DeviceArray<?> one = output.at(i).span;
        for (long row = 0; row < output.storedRows; row++) {
          long columns = output.storedColumns;
          scale(on, factor, Matrix.of(one.subarray(row * output.rowStride, columns), 1, columns));
        }
      }
    } else if (output.element.round(factor) == 0) {
      on.fill(output.span, (byte) 0);
    } else {
      Matrix<?> all = vector(output.span);
      library.check(all);
      library.scal(on, factor, all);
    }
  }

  private static <A> Matrix<A> vector(DeviceArray<A> array) {
    Matrix<A> row = Matrix.of(array, 1, array.length());
    Validate.isTrue(
        row.element != Element.HALF, "Only gemm takes halves, which short[] stands for");
    return row;
  }

  private static void checkSameLength(DeviceArray<?> x, DeviceArray<?> y) {
    if (x.length() != y.length()) {
      throw new IllegalArgumentException(
          "The vectors differ in length: %s and %s".formatted(x.length(), y.length()));
    }
  }

  private void check(Operations on, Matrix<?> output, Matrix<?>... inputs) {
    requireNonNull(on, "on");
    Validate.validState(!closed.get(), "This Blas is closed");
    if (on instanceof DeviceStream stream) {
      checkDevice("the stream", stream.device());
    }
    checkOperand(output);
    Validate.isTrue(!output.span.isReadOnly(), "The output is read-only");
    Validate.isTrue(!output.overlapsItself(), "The output's matrices overlap: a %s", output);
    for (Matrix<?> input : inputs) {
      checkOperand(input);
      if (input.element != output.element) {
        throw new IllegalArgumentException(
            "An input is of type %s and the output of type %s"
                .formatted(input.element, output.element));
      }
      Validate.isTrue(!overlap(output, input), "The output overlaps an input");
    }
  }

  private void checkOperand(Matrix<?> operand) {
    checkDevice("an operand", operand.span.device());
    library.check(operand);
  }

  private void checkDevice(String what, Device actual) {
    if (!actual.equals(device)) {
      throw new IllegalArgumentException(
          "This Blas is for %s, and %s is of another device or context: %s"
              .formatted(device, what, actual));
    }
  }

  private boolean overlap(Matrix<?> output, Matrix<?> input) {
    DeviceBuffer from = output.span;
    DeviceBuffer to = input.span;
    long bases = to.baseHandle().address() - from.baseHandle().address();
    boolean comparable = bases == 0 || !device.runtimes().contains(ForeignRuntime.OPENCL);
    return comparable && output.overlaps(input, bases + to.baseOffset() - from.baseOffset());
  }

  /**
   * Gives up this object. The last on a device to close frees the handles and workspaces. On CUDA
   * and HIP that waits for the device, and recordings that hold routines can no longer be replayed.
   * Does nothing a second time.
   */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      Libraries.release(device);
    }
  }

  @Override
  public String toString() {
    return (closed.get() ? "closed " : "") + "BLAS on " + device;
  }
}
