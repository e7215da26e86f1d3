package dev.gamboa.blas;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Operations;
import java.util.Arrays;

/**
 * A vendor's BLAS on one device. It only translates: {@link Blas} has checked the operands, no
 * output is empty or transposed, and a vector is a matrix of one row.
 */
interface Library {
  /** Throws if the library cannot take an operand, for its type or its size. */
  void check(Matrix<?> operand);

  void gemm(Operations on, double alpha, Matrix<?> a, Matrix<?> b, double beta, Matrix<?> c);

  void gemv(Operations on, double alpha, Matrix<?> a, Matrix<?> x, double beta, Matrix<?> y);

  void axpy(Operations on, double alpha, Matrix<?> x, Matrix<?> y);

  void scal(Operations on, double alpha, Matrix<?> x);

  void dot(Operations on, Matrix<?> x, Matrix<?> y, Matrix<?> result);

  void close();

  /** Returns what a routine must declare: its output as a write, and its inputs as reads. */
  static DeviceBuffer[] uses(Matrix<?> output, Matrix<?>... inputs) {
    DeviceBuffer[] uses = new DeviceBuffer[inputs.length + 1];
    Arrays.setAll(uses, i -> i < inputs.length ? inputs[i].span.asReadOnly() : output.span);
    return uses;
  }
}
