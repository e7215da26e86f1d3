package dev.gamboa.internal.buffer;

import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A view of a whole buffer as a {@link DeviceArray}. */
public final class TypedBuffer<A> extends CoreBuffer implements DeviceArray<A> {
  private final CoreBuffer viewed;
  private final ValueLayout element;

  private TypedBuffer(CoreBuffer viewed, ValueLayout element) {
    super(viewed, 0, viewed.size);
    this.viewed = viewed;
    this.element = element;
  }

  /** Trusts that the buffer holds whole elements, and that {@code A} is their array. */
  public static <A> DeviceArray<A> of(DeviceBuffer buffer, ValueLayout element) {
    return switch ((CoreBuffer) buffer) {
      case TypedBuffer<?> typed -> new TypedBuffer<>(typed.viewed, element);
      case CoreSharedBuffer shared -> new TypedSharedBuffer<>(shared, element);
      case CoreBuffer plain -> new TypedBuffer<>(plain, element);
    };
  }

  public static <A> DeviceArray<A> as(DeviceBuffer buffer, Class<A> arrayType) {
    ValueLayout element = JavaArrays.elementOf(arrayType);
    if (element == null) {
      throw new IllegalArgumentException(
          "A buffer can be viewed as byte[], short[], int[], long[], float[] or double[], not as "
              + arrayType.getSimpleName());
    }
    CoreBuffer core = (CoreBuffer) buffer;
    long size = element.byteSize();
    if (core.size % size != 0 || core.start() % size != 0) {
      throw new IllegalArgumentException(
          "A %s starts and ends at a multiple of %s bytes, but this buffer %s"
              .formatted(
                  arrayType.getSimpleName(),
                  size,
                  core.size % size != 0
                      ? "has " + core.size
                      : "starts " + core.start() % size + " after one"));
    }
    return of(buffer, element);
  }

  /** Gives the copy of a segment the type of its Java array. Bytes may stand for anything. */
  public static DeviceBuffer like(MemorySegment contents, DeviceBuffer copy) {
    Object array = contents.heapBase().orElse(null);
    ValueLayout element = array == null ? null : JavaArrays.elementOf(array.getClass());
    return element == null || array instanceof byte[] || copy.byteSize() % element.byteSize() != 0
        ? copy
        : of(copy, element);
  }

  @Override
  public ValueLayout elementLayout() {
    return element;
  }

  @Override
  public boolean isReadOnly() {
    return viewed.isReadOnly();
  }

  @Override
  public TypedBuffer<A> asReadOnly() {
    return new TypedBuffer<>(viewed.asReadOnly(), element);
  }

  @Override
  public TypedBuffer<A> unordered() {
    return new TypedBuffer<>(viewed.unordered(), element);
  }

  @Override
  public void close() {
    viewed.close();
  }
}
