package dev.gamboa.blas;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceArray;
import org.apache.commons.lang3.Validate;

/**
 * A row-major view of a {@link DeviceArray}, as one matrix or as a batch of the same shape. It
 * copies and owns nothing, and is valid as long as the array. Immutable.
 *
 * {@snippet :
 * Matrix<float[]> a = Matrix.of(array, 100, 64);
 * Matrix<float[]> lastColumns = Matrix.of(array.subarray(48, 6400 - 48), 100, 16, 64);
 * Matrix<float[]> tenSmallOnes = Matrix.of(array, 10, 64).batch(10).transposed();
 * }
 *
 * @param <A> {@code float[]}, {@code double[]}, or {@code short[]} for the IEEE half-precision
 *     numbers that {@link Float#floatToFloat16} makes
 */
public final class Matrix<A> {
  private final DeviceArray<A> array;

  // These describe the memory, whether or not the view is transposed.
  final long storedRows;
  final long storedColumns;
  final long rowStride;
  final long batchStride;
  private final long batchCount;

  final boolean isTransposed;
  final Element element;

  /** From the first element to the last. */
  final DeviceArray<A> span;

  private Matrix(
      DeviceArray<A> array,
      long rows,
      long columns,
      long rowStride,
      long batchCount,
      long batchStride,
      boolean isTransposed) {
    this.array = requireNonNull(array, "array");
    this.storedRows = rows;
    this.storedColumns = columns;
    this.rowStride = rowStride;
    this.batchCount = batchCount;
    this.batchStride = batchCount > 1 ? batchStride : 0;
    this.isTransposed = isTransposed;
    this.element = Element.of(array);
    long length = spanLength();
    if (length > array.length()) {
      throw new IndexOutOfBoundsException(
          "A %s needs %s elements, and its array has %s".formatted(this, length, array.length()));
    }
    this.span = array.subarray(0, length);
  }

  /**
   * Returns the matrix whose rows follow each other from the start of an array.
   *
   * @throws IndexOutOfBoundsException if the array is too short
   * @throws IllegalArgumentException if a size is negative, or the elements are of another type
   */
  public static <A> Matrix<A> of(DeviceArray<A> array, long rows, long columns) {
    return of(array, rows, columns, columns);
  }

  /**
   * Returns a matrix whose rows start {@code rowStride} elements apart, such as a block of a larger
   * one. The elements between the rows are never used.
   *
   * @throws IndexOutOfBoundsException if the array is too short
   * @throws IllegalArgumentException if a size is negative, the stride is less than a row, or the
   *     elements are of another type
   */
  public static <A> Matrix<A> of(DeviceArray<A> array, long rows, long columns, long rowStride) {
    if (rows < 0 || columns < 0 || rowStride < columns) {
      throw new IllegalArgumentException(
          "A matrix cannot have %s rows of %s elements that start %s apart"
              .formatted(rows, columns, rowStride));
    }
    return new Matrix<>(array, rows, columns, rowStride, 1, 0, false);
  }

  /** Returns the same elements with rows and columns exchanged, in each matrix of a batch. */
  public Matrix<A> transposed() {
    return new Matrix<>(
        array, storedRows, storedColumns, rowStride, batchCount, batchStride, !isTransposed);
  }

  /**
   * Returns a batch of this matrix and those that follow it in the array, {@code count} in all.
   *
   * @throws IndexOutOfBoundsException if the array is too short
   * @throws IllegalArgumentException if the count is negative, or this is a batch already
   */
  public Matrix<A> batch(long count) {
    return batch(count, saturated(storedRows, rowStride, 0));
  }

  /** Does what {@link #batch(long)} does, for matrices that start {@code stride} elements apart. */
  public Matrix<A> batch(long count, long stride) {
    Validate.isTrue(batchCount == 1, "This is a batch already: a %s", this);
    if (count < 0 || stride < 0) {
      throw new IllegalArgumentException(
          "A batch cannot have %s matrices that start %s apart".formatted(count, stride));
    }
    return new Matrix<>(array, storedRows, storedColumns, rowStride, count, stride, isTransposed);
  }

  /** Returns the array that this is a view of. */
  public DeviceArray<A> array() {
    return array;
  }

  /** Returns the number of rows, as seen through any transpose. */
  public long rows() {
    return isTransposed ? storedColumns : storedRows;
  }

  /** Returns the number of columns, as seen through any transpose. */
  public long columns() {
    return isTransposed ? storedRows : storedColumns;
  }

  /** Returns the number of matrices, which is 1 unless this is a batch. */
  public long batchCount() {
    return batchCount;
  }

  boolean isEmpty() {
    return storedRows == 0 || storedColumns == 0 || batchCount == 0;
  }

  /** Returns whether the span is a whole batch of that many matrices with no gaps. */
  boolean isDense(long count) {
    return rowStride == storedColumns && (count == 1 || batchStride == storedRows * storedColumns);
  }

  /** Returns one matrix of a batch, or this if it is none. */
  Matrix<A> at(long index) {
    long start = index * batchStride;
    DeviceArray<A> rest = span.subarray(start, span.length() - start);
    return new Matrix<>(rest, storedRows, storedColumns, rowStride, 1, 0, isTransposed);
  }

  /** Returns whether a batch lies neither one matrix after another nor side by side. */
  boolean overlapsItself() {
    boolean inTurn = batchStride >= (storedRows - 1) * rowStride + storedColumns;
    boolean sideBySide =
        batchStride >= storedColumns && (batchCount - 1) * batchStride + storedColumns <= rowStride;
    return batchCount > 1 && !isEmpty() && !inTurn && !sideBySide;
  }

  /**
   * Returns whether two matrices may share an element.
   *
   * @param distance from this one's first element to the other's, in bytes
   */
  boolean overlaps(Matrix<?> other, long distance) {
    if (isEmpty()
        || other.isEmpty()
        || distance >= span.byteSize()
        || -distance >= other.span.byteSize()) {
      return false;
    }
    if (batchCount > 1 || other.batchCount > 1 || rowStride != other.rowStride) {
      return true;
    }
    // Blocks of one larger matrix may lie side by side.
    long size = span.elementLayout().byteSize();
    long shift = Math.floorMod(distance, rowStride * size);
    return shift < storedColumns * size || shift > (rowStride - other.storedColumns) * size;
  }

  private long spanLength() {
    return isEmpty()
        ? 0
        : saturated(
            batchCount - 1, batchStride, saturated(storedRows - 1, rowStride, storedColumns));
  }

  /** Returns {@code a b + c}, or a length that no array has if that overflows. */
  private static long saturated(long a, long b, long c) {
    return b != 0 && a > (Long.MAX_VALUE - c) / b ? Long.MAX_VALUE : a * b + c;
  }

  @Override
  public String toString() {
    return (rows() + " x " + columns() + " matrix")
        + (batchCount == 1 ? "" : " in a batch of " + batchCount)
        + (rowStride == storedColumns ? "" : " with a row stride of " + rowStride);
  }
}
