package dev.gamboa.exchange;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Where a tensor's elements lie. Immutable. */
final class Geometry {
  final DataType type;
  private final long[] shape;
  private final long[] strides;

  /** The bytes from the start of the lowest element to the end of the highest. */
  final long byteSize;

  /** The bytes from the lowest element to the one whose indices are all 0. */
  final long origin;

  final long elementCount;

  /**
   * @param strides null for row-major with no gaps
   */
  Geometry(DataType type, long[] shape, long @Nullable [] strides) {
    this.type = type;
    this.shape = shape.clone();
    Validate.isTrue(
        LongStream.of(this.shape).allMatch(extent -> extent >= 0),
        "A shape cannot be negative: %s",
        Arrays.toString(shape));
    Validate.isTrue(
        strides == null || strides.length == shape.length,
        "The shape %s and the strides %s differ in length",
        Arrays.toString(shape),
        Arrays.toString(strides));
    try {
      this.strides = strides == null ? rowMajor(this.shape) : strides.clone();
      this.elementCount = LongStream.of(this.shape).reduce(1, Math::multiplyExact);
      long lowest = 0;
      long highest = 0;
      for (int axis = 0; axis < shape.length && elementCount > 0; axis++) {
        long reach = Math.multiplyExact(this.shape[axis] - 1, this.strides[axis]);
        lowest = Math.addExact(lowest, Math.min(reach, 0));
        highest = Math.addExact(highest, Math.max(reach, 0));
      }
      long span = elementCount == 0 ? 0 : Math.incrementExact(Math.subtractExact(highest, lowest));
      this.byteSize = Math.multiplyExact(span, type.byteSize());
      this.origin = -lowest * type.byteSize();
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "A tensor of shape " + Arrays.toString(shape) + " does not fit in 2^63 bytes", e);
    }
  }

  private static long[] rowMajor(long[] shape) {
    long[] strides = new long[shape.length];
    long stride = 1;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      strides[axis] = stride;
      stride = Math.multiplyExact(stride, Math.max(shape[axis], 1));
    }
    return strides;
  }

  long[] shape() {
    return shape.clone();
  }

  long[] strides() {
    return strides.clone();
  }

  boolean isContiguous() {
    if (elementCount == 0) {
      return true;
    }
    long[] compact = rowMajor(shape);
    // An axis of one element is never stepped along, and producers give it any stride.
    return IntStream.range(0, shape.length)
        .allMatch(axis -> shape[axis] == 1 || strides[axis] == compact[axis]);
  }

  @Override
  public String toString() {
    return type + ", shape " + Arrays.toString(shape) + ", strides " + Arrays.toString(strides);
  }
}
