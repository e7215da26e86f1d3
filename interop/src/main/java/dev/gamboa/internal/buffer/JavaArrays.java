package dev.gamboa.internal.buffer;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceArray;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Java arrays that are uploaded to a {@link DeviceArray}, or downloaded from one. */
public final class JavaArrays {
  private static final Map<Class<?>, ValueLayout> ELEMENTS =
      Map.of(
          byte[].class, ValueLayout.JAVA_BYTE,
          short[].class, ValueLayout.JAVA_SHORT,
          int[].class, ValueLayout.JAVA_INT,
          long[].class, ValueLayout.JAVA_LONG,
          float[].class, ValueLayout.JAVA_FLOAT,
          double[].class, ValueLayout.JAVA_DOUBLE);

  /** The JDK's own limit, as in {@code MemorySegment.toArray}. */
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  private JavaArrays() {}

  /** Returns null for a type that no device array has. */
  public static @Nullable ValueLayout elementOf(Class<?> arrayType) {
    return ELEMENTS.get(arrayType);
  }

  @SuppressWarnings("unchecked") // A is the array of the layout's carrier.
  public static <A> A newFor(DeviceArray<A> from) {
    long length = from.length();
    if (length > MAX_LENGTH) {
      throw new IllegalArgumentException(
          length + " elements are too many for a Java array; download subarrays");
    }
    return (A) Array.newInstance(from.elementLayout().carrier(), (int) length);
  }

  /** Returns the segment of an array that is to be uploaded. */
  public static <A> MemorySegment source(A array, DeviceArray<A> to) {
    MemorySegment segment = segmentOf(array, to.elementLayout());
    if (segment.byteSize() > to.byteSize()) {
      throw tooShort(Array.getLength(array), to.length());
    }
    return segment;
  }

  /** Returns the segment of an array that is to be downloaded into. */
  public static <A> MemorySegment target(DeviceArray<A> from, A array) {
    MemorySegment segment = segmentOf(array, from.elementLayout());
    if (from.byteSize() > segment.byteSize()) {
      throw tooShort(from.length(), Array.getLength(array));
    }
    return segment;
  }

  private static IndexOutOfBoundsException tooShort(long source, long destination) {
    return new IndexOutOfBoundsException(
        "Cannot copy " + source + " elements into an array of " + destination);
  }

  private static MemorySegment segmentOf(Object array, ValueLayout element) {
    if (element.order() != ByteOrder.nativeOrder() && element.byteSize() > 1) {
      throw new IllegalArgumentException(
          "The device's array is " + element.order() + " and a Java array is not; copy a segment");
    }
    Class<?> type = element.carrier();
    return switch (requireNonNull(array, "array")) {
      case float[] floats when type == float.class -> MemorySegment.ofArray(floats);
      case int[] ints when type == int.class -> MemorySegment.ofArray(ints);
      case double[] doubles when type == double.class -> MemorySegment.ofArray(doubles);
      case long[] longs when type == long.class -> MemorySegment.ofArray(longs);
      case short[] shorts when type == short.class -> MemorySegment.ofArray(shorts);
      case byte[] bytes when type == byte.class -> MemorySegment.ofArray(bytes);
      default ->
          throw new IllegalArgumentException(
              "The device's array is a " + type + "[], not a " + array.getClass().getSimpleName());
    };
  }
}
