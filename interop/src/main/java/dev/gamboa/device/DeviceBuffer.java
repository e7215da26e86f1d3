package dev.gamboa.device;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.TypedBuffer;
import java.lang.foreign.MemorySegment;

/**
 * Memory that a device can use, counted in bytes. A {@link DeviceArray} counts in elements. Safe
 * from any thread.
 *
 * {@snippet :
 * try (DeviceBuffer x = stream.allocate(8L * n)) {
 *   stream.fillFloat(x.slice(0, 4L * n), 1);
 *   stream.copy(x.slice(0, 4L * n), x.slice(4L * n, 4L * n));
 * }
 * }
 */
public sealed interface DeviceBuffer extends AutoCloseable
    permits DeviceArray, SharedBuffer, CoreBuffer {
  /** Returns the device, in the context that the memory is of. */
  Device device();

  /** Returns the size in bytes. */
  long byteSize();

  /**
   * Returns whether copies and fills are refused write access, as are kernel parameters that are
   * known not to be {@code const}.
   */
  boolean isReadOnly();

  /** Returns a {@linkplain #slice slice} of the whole buffer that is {@link #isReadOnly}. */
  DeviceBuffer asReadOnly();

  /**
   * Returns a {@linkplain #slice slice} of the whole buffer that is exempt from the order between
   * streams. Work on it waits for no other stream, and no other stream waits for that work. It is
   * for atomics, and for code that places its own events. The memory still outlives the work.
   */
  DeviceBuffer unordered();

  /**
   * Returns a view of these bytes as elements of a type, such as {@code float[].class}, whatever
   * type they had before. Closing the view closes this buffer. The view of a {@link SharedBuffer}
   * is one too.
   *
   * @throws IllegalArgumentException if no {@link DeviceArray} has that type, or unless this buffer
   *     starts and ends at a multiple of the element's size
   */
  default <A> DeviceArray<A> as(Class<A> arrayType) {
    return TypedBuffer.as(this, arrayType);
  }

  /**
   * Returns a view of some bytes of this buffer, of no particular type. A slice owns nothing:
   * closing it does nothing, and it is valid as long as the buffer.
   *
   * <p>Any slice can be copied and filled. To be a kernel argument or give a {@link #handle}, its
   * offset from the start of the whole buffer must be a multiple of {@link
   * DeviceInfo#sliceAlignment}.
   *
   * @throws IndexOutOfBoundsException if the range is not within this buffer
   */
  DeviceBuffer slice(long offset, long length);

  /**
   * Returns the device pointer or {@code cl_mem} of this buffer's byte 0, as a segment of no size.
   * It stays this buffer's: do not free it or use it after {@link #close}, and declare native work
   * on it with {@link #usedOn}.
   *
   * @throws IllegalArgumentException if this is a slice that the device cannot address
   */
  MemorySegment handle();

  /**
   * Returns the device pointer or {@code cl_mem} of the allocation that this buffer lies in, for a
   * library that takes an offset beside it. Every slice has one, under the rules of {@link
   * #handle}. Touch only the bytes of this buffer.
   */
  MemorySegment baseHandle();

  /** Returns how many bytes after the start of {@link #baseHandle} this buffer starts. */
  long baseOffset();

  /**
   * Declares that native code is about to queue work that uses this buffer on a stream. The stream
   * is ordered after other streams' work on these bytes, and the memory is not reused or freed
   * under the native work. That counts as a write, unless this buffer is read-only.
   *
   * <p>Call it again once another stream has used the buffer, and each time that a {@link
   * SharedBuffer} has returned to the host.
   */
  void usedOn(DeviceStream stream);

  /**
   * Gives the memory up. Work already queued still completes on it. Safe with work in flight or
   * racing another thread, and does nothing a second time.
   *
   * <p>A borrowed or registered buffer waits for its work first. If that throws, keep the memory
   * and close it again.
   *
   * @throws IllegalStateException if it is registered, or borrowed with a release action, and a
   *     stream that used it is being captured; it stays open
   */
  @Override
  void close();
}
