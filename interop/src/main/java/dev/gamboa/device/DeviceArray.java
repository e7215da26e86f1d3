package dev.gamboa.device;

import dev.gamboa.internal.buffer.TypedBuffer;
import dev.gamboa.internal.buffer.TypedSharedBuffer;
import java.lang.foreign.ValueLayout;
import java.util.Objects;

/**
 * A buffer that knows the type of its elements and counts in them. A launch refuses it for a
 * pointer to another type. Safe from any thread.
 *
 * {@snippet :
 * try (DeviceArray<float[]> x = stream.upload(new float[] {1, 2, 3, 4})) {
 *   stream.launch(kernel, Grid.exactly(x.length()), x);
 *   float[] lastTwo = stream.download(x.subarray(2, 2));
 * }
 * }
 *
 * @param <A> the Java array that holds such elements: {@code byte[]}, {@code short[]}, {@code
 *     int[]}, {@code long[]}, {@code float[]} or {@code double[]}. A {@code short} also stands for
 *     a 16-bit floating-point number.
 */
public sealed interface DeviceArray<A> extends DeviceBuffer permits TypedBuffer, TypedSharedBuffer {
  /** Returns the layout of one element, such as {@link ValueLayout#JAVA_FLOAT}. */
  ValueLayout elementLayout();

  /** Returns the number of elements. */
  default long length() {
    return byteSize() / elementLayout().byteSize();
  }

  /**
   * Returns a view of {@code count} elements. It is a {@linkplain #slice slice} that is counted in
   * elements and keeps their type.
   *
   * @throws IndexOutOfBoundsException if the range is not within this array
   */
  default DeviceArray<A> subarray(long from, long count) {
    Objects.checkFromIndexSize(from, count, length());
    long size = elementLayout().byteSize();
    return TypedBuffer.of(slice(from * size, count * size), elementLayout());
  }

  @Override
  DeviceArray<A> asReadOnly();

  @Override
  DeviceArray<A> unordered();
}
