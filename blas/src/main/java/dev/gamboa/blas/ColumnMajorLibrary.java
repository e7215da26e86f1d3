package dev.gamboa.blas;

import dev.gamboa.device.Device;
import dev.gamboa.device.Operations;
import org.apache.commons.lang3.math.NumberUtils;

/** cuBLAS or hipBLAS. They are column-major, so they see each of our matrices transposed. */
final class ColumnMajorLibrary implements Library {
  private final Dialect dialect;
  private final Handles handles;

  ColumnMajorLibrary(Device device, Dialect dialect) {
    this.dialect = dialect;
    this.handles = new Handles(device, dialect);
  }

  @Override
  public void check(Matrix<?> operand) {
    long largest = NumberUtils.max(operand.storedRows, operand.rowStride, operand.batchCount());
    if (!operand.isEmpty() && largest > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "cuBLAS and hipBLAS take sizes as an int, and a %s needs %s".formatted(operand, largest));
    }
  }

  /** They compute the transpose of C, which is B's times A's. */
  @Override
  public void gemm(
      Operations on, double alpha, Matrix<?> a, Matrix<?> b, double beta, Matrix<?> c) {
    boolean batched = c.batchCount() > 1;
    boolean halves = c.element == Element.HALF;
    String variant = batched ? "StridedBatched" : "";
    String function = halves ? "Gemm" + variant + "Ex" : c.element.letter + "gemm" + variant;
    handles.submit(
        on,
        Library.uses(c, a, b),
        handle -> {
          Arguments arguments = new Arguments().add(handle.address);
          arguments.add(dialect.operation(b.isTransposed), dialect.operation(a.isTransposed));
          arguments.add((int) c.columns(), (int) c.rows(), (int) a.columns());
          arguments.add(handle.factor(0, alpha, c.element));
          matrix(arguments, b, batched);
          matrix(arguments, a, batched).add(handle.factor(1, beta, c.element));
          matrix(arguments, c, batched).addIf(batched, (int) c.batchCount());
          dialect.call(function, arguments.addIf(halves, dialect.floatSums()).followedBy());
        });
  }

  @Override
  public void gemv(
      Operations on, double alpha, Matrix<?> a, Matrix<?> x, double beta, Matrix<?> y) {
    handles.submit(
        on,
        Library.uses(y, a, x),
        handle -> {
          Arguments arguments = new Arguments().add(handle.address);
          arguments.add(dialect.operation(!a.isTransposed));
          arguments.add((int) a.storedColumns, (int) a.storedRows);
          arguments.add(handle.factor(0, alpha, y.element));
          matrix(arguments, a, false).add(x.span.handle(), 1, handle.factor(1, beta, y.element));
          dialect.call(y.element.letter + "gemv", arguments.followedBy(y.span.handle(), 1));
        });
  }

  @Override
  public void axpy(Operations on, double alpha, Matrix<?> x, Matrix<?> y) {
    handles.submit(
        on,
        Library.uses(y, x),
        handle ->
            dialect.call(
                y.element.letter + "axpy",
                sized(handle, y)
                    .add(handle.factor(0, alpha, y.element))
                    .followedBy(x.span.handle(), 1, y.span.handle(), 1)));
  }

  @Override
  public void scal(Operations on, double alpha, Matrix<?> x) {
    handles.submit(
        on,
        Library.uses(x),
        handle ->
            dialect.call(
                x.element.letter + "scal",
                sized(handle, x)
                    .followedBy(handle.factor(0, alpha, x.element), x.span.handle(), 1)));
  }

  @Override
  public void dot(Operations on, Matrix<?> x, Matrix<?> y, Matrix<?> result) {
    handles.submit(
        on,
        Library.uses(result, x, y),
        handle -> {
          Arguments arguments = sized(handle, x).add(x.span.handle(), 1, y.span.handle(), 1);
          // In the other mode it would wait for the sum, to write it to the host.
          dialect.call("SetPointerMode", handle.address, dialect.pointerMode(true));
          try {
            dialect.call(x.element.letter + "dot", arguments.followedBy(result.span.handle()));
          } finally {
            dialect.call("SetPointerMode", handle.address, dialect.pointerMode(false));
          }
        });
  }

  private static Arguments sized(Handle handle, Matrix<?> vector) {
    return new Arguments().add(handle.address, (int) vector.columns());
  }

  private Arguments matrix(Arguments to, Matrix<?> operand, boolean batched) {
    return to.add(operand.span.handle())
        .addIf(operand.element == Element.HALF, dialect.half())
        .add(Math.clamp(operand.rowStride, 1, Integer.MAX_VALUE))
        .addIf(batched, operand.batchStride);
  }

  @Override
  public void close() {
    handles.close();
  }
}
