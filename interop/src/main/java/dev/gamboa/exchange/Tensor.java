package dev.gamboa.exchange;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.SharedBuffer;

/**
 * A buffer seen as an array of some shape. A tensor owns its memory: closing it closes the buffer
 * that it was made of, or gives an imported one back to its producer. To keep a buffer, make the
 * tensor of a {@linkplain DeviceBuffer#slice slice}, which owns nothing.
 *
 * <p>Safe from any thread.
 *
 * {@snippet :
 * try (Tensor matrix = Tensor.of(stream.allocate(JAVA_FLOAT, 6), DataType.FLOAT32, 2, 3)) {
 *   stream.fillFloat(matrix.buffer(), 1);
 * }
 * }
 */
public final class Tensor implements AutoCloseable {
  private final DeviceBuffer view;
  private final Geometry geometry;
  private final Runnable release;

  /**
   * @param release safe to run again, and from several threads at once
   */
  Tensor(DeviceBuffer buffer, Geometry geometry, Runnable release) {
    if (geometry.byteSize > buffer.byteSize()) {
      throw new IndexOutOfBoundsException(
          "A tensor of %s spans %s bytes, and its buffer has %s"
              .formatted(geometry, geometry.byteSize, buffer.byteSize()));
    }
    this.view = buffer.slice(0, geometry.byteSize);
    this.geometry = geometry;
    this.release = release;
  }

  /**
   * Returns a row-major tensor with no gaps, which takes over the buffer. No shape gives a scalar.
   *
   * @throws IndexOutOfBoundsException if the buffer is too small; it then stays the caller's
   */
  public static Tensor of(DeviceBuffer buffer, DataType type, long... shape) {
    return new Tensor(buffer, new Geometry(type, shape, null), buffer::close);
  }

  /**
   * Returns a tensor with the given strides, which takes over the buffer. The element with the
   * lowest address is at the start of the buffer.
   *
   * @param strides counted in elements; they may be 0 or negative
   * @throws IndexOutOfBoundsException if the buffer is too small; it then stays the caller's
   */
  public static Tensor strided(DeviceBuffer buffer, DataType type, long[] shape, long[] strides) {
    return new Tensor(
        buffer, new Geometry(type, shape, requireNonNull(strides, "strides")), buffer::close);
  }

  /**
   * Returns the bytes from the lowest element to the highest, as a slice that is valid until this
   * tensor closes. It tells the device, and whether the tensor is read-only. A tensor imported from
   * CPU memory gives a {@link SharedBuffer}.
   */
  public DeviceBuffer buffer() {
    return view;
  }

  /** Returns the type of the elements. */
  public DataType type() {
    return geometry.type;
  }

  /** Returns the extent of each axis, in a new array. */
  public long[] shape() {
    return geometry.shape();
  }

  /** Returns the step along each axis, counted in elements, in a new array. */
  public long[] strides() {
    return geometry.strides();
  }

  /** Returns the product of the extents. */
  public long elementCount() {
    return geometry.elementCount;
  }

  /**
   * Returns where in {@link #buffer} the element whose indices are all 0 is, in bytes. It is 0
   * unless a stride is negative.
   */
  public long byteOffset() {
    return geometry.origin;
  }

  /** Returns whether the elements are in row-major order with no gaps. */
  public boolean isContiguous() {
    return geometry.isContiguous();
  }

  /**
   * Gives the memory up. For an imported tensor this waits for the work queued on it, then calls
   * the producer's deleter. Does nothing a second time.
   *
   * @throws IllegalStateException as {@link SharedBuffer#close} does; close it again later
   */
  @Override
  public void close() {
    release.run();
  }

  @Override
  public String toString() {
    return "Tensor[" + geometry + ", " + view + "]";
  }
}
