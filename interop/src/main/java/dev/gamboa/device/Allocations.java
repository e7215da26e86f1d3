package dev.gamboa.device;

import dev.gamboa.internal.buffer.TypedBuffer;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * The ways to take device memory from the pool, in stream order. The caller closes what a {@link
 * DeviceStream} makes, and a {@link DeviceScope} closes what it makes itself. Safe from any thread.
 *
 * <p>What {@code allocate} gives has unspecified contents. What is uploaded is free to change when
 * the call returns. Each method throws {@link DeviceOutOfMemoryException} if the memory does not
 * fit, even with the cache emptied.
 */
public sealed interface Allocations permits DeviceStream, DeviceScope {
  /** Takes that many bytes, of no particular type. */
  DeviceBuffer allocate(long byteSize);

  /** Takes room for {@code count} structs or other elements that no {@link DeviceArray} holds. */
  DeviceBuffer allocate(MemoryLayout element, long count);

  /** Takes an array of {@code count} bytes. */
  default DeviceArray<byte[]> allocate(ValueLayout.OfByte element, long count) {
    return allocateArray(element, count);
  }

  /** Takes an array of {@code count} shorts. */
  default DeviceArray<short[]> allocate(ValueLayout.OfShort element, long count) {
    return allocateArray(element, count);
  }

  /** Takes an array of {@code count} ints. */
  default DeviceArray<int[]> allocate(ValueLayout.OfInt element, long count) {
    return allocateArray(element, count);
  }

  /** Takes an array of {@code count} longs. */
  default DeviceArray<long[]> allocate(ValueLayout.OfLong element, long count) {
    return allocateArray(element, count);
  }

  /** Takes an array of {@code count} floats. */
  default DeviceArray<float[]> allocate(ValueLayout.OfFloat element, long count) {
    return allocateArray(element, count);
  }

  /** Takes an array of {@code count} doubles. */
  default DeviceArray<double[]> allocate(ValueLayout.OfDouble element, long count) {
    return allocateArray(element, count);
  }

  private <A> DeviceArray<A> allocateArray(ValueLayout element, long count) {
    return TypedBuffer.of(allocate(element, count), element);
  }

  /** Takes memory and copies a heap, native or mapped segment into it. */
  DeviceBuffer allocateFrom(MemorySegment contents);

  /** Takes an array and copies these bytes into it. */
  default DeviceArray<byte[]> upload(byte[] values) {
    return allocateFrom(MemorySegment.ofArray(values)).as(byte[].class);
  }

  /** Takes an array and copies these shorts into it. */
  default DeviceArray<short[]> upload(short[] values) {
    return allocateFrom(MemorySegment.ofArray(values)).as(short[].class);
  }

  /** Takes an array and copies these ints into it. */
  default DeviceArray<int[]> upload(int[] values) {
    return allocateFrom(MemorySegment.ofArray(values)).as(int[].class);
  }

  /** Takes an array and copies these longs into it. */
  default DeviceArray<long[]> upload(long[] values) {
    return allocateFrom(MemorySegment.ofArray(values)).as(long[].class);
  }

  /** Takes an array and copies these floats into it. */
  default DeviceArray<float[]> upload(float[] values) {
    return allocateFrom(MemorySegment.ofArray(values)).as(float[].class);
  }

  /** Takes an array and copies these doubles into it. */
  default DeviceArray<double[]> upload(double[] values) {
    return allocateFrom(MemorySegment.ofArray(values)).as(double[].class);
  }
}
