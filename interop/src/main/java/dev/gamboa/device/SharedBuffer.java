package dev.gamboa.device;

import dev.gamboa.internal.buffer.CoreSharedBuffer;
import java.lang.foreign.MemorySegment;

/**
 * Memory that both the host and a device can use. Safe from any thread.
 *
 * <p>The two take turns. The buffer passes to the device when an operation or {@link #usedOn} names
 * it, and returns to the host once {@code synchronize}, {@code use} or a later event has completed
 * on a stream that used it, and no other stream still has work on it. In between, leave the {@link
 * #segment} alone.
 *
 * {@snippet :
 * try (SharedBuffer counter = device.allocateShared(4)) {
 *   stream.launch(kernel, Grid.exactly(n), counter);
 *   stream.synchronize();
 *   IO.println(counter.segment().get(JAVA_INT, 0));
 * }
 * }
 */
public sealed interface SharedBuffer extends DeviceBuffer permits CoreSharedBuffer {
  /**
   * Returns the host's view. For a registered buffer it is the caller's own segment, and for one in
   * the caller's arena it has that arena's scope. Otherwise it is accessible from any thread, and
   * throws after {@link #close}.
   */
  MemorySegment segment();

  /**
   * Returns whether the device works on the very bytes of the segment. If not, the driver keeps or
   * moves a copy, as for managed memory or on a discrete OpenCL card.
   */
  boolean isZeroCopy();

  @Override
  SharedBuffer slice(long offset, long length);

  @Override
  SharedBuffer asReadOnly();

  @Override
  SharedBuffer unordered();

  /**
   * {@inheritDoc}
   *
   * @throws IllegalStateException if another thread has passed an allocated buffer's segment to a
   *     native call or channel that has not returned, or if a stream that used a registered buffer
   *     is being captured; the buffer stays open
   */
  @Override
  void close();
}
