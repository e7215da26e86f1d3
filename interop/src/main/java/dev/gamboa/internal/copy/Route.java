package dev.gamboa.internal.copy;

import static dev.gamboa.internal.copy.Direction.DOWNLOAD;
import static dev.gamboa.internal.copy.Direction.UPLOAD;
import static dev.gamboa.internal.pool.StagingPool.LARGEST_SLOT;
import static dev.gamboa.internal.pool.StagingPool.MEDIUM_SLOT;
import static dev.gamboa.internal.pool.StagingPool.SMALLEST_SLOT;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.CoreSharedBuffer;
import dev.gamboa.internal.buffer.PooledBuffer;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.pool.StagingPool;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.BackendStream;
import java.lang.foreign.MemorySegment;

/** The way that a copy between a segment and a buffer takes. */
enum Route {
  /** On a stream of the buffer's own context. */
  ELSEWHERE,
  /** Through pinned memory, queued like any other work. */
  STAGED,
  /** The driver is given the segment, and returns when it is done. */
  IN_PLACE,
  /** The buffer is mapped, and Java copies. */
  MAPPED,
  /** The driver reads into pinned memory, and returns when it is done. */
  BOUNCED;

  /** The first line that fits decides. The stream must have been ordered for the copy. */
  static Route of(
      Direction direction, Timeline timeline, MemorySegment host, CoreBuffer buffer, long bytes) {
    if (!SideStream.reaches(timeline, buffer)) return ELSEWHERE;
    if (!canBlock(timeline, buffer)) return STAGED;
    if (direction == UPLOAD && !isWorthBlocking(timeline, bytes)) return STAGED;
    if (timeline.queue instanceof BackendStream.Direct && isPlain(host)) return IN_PLACE;
    if (bytes > MEDIUM_SLOT && canMap(timeline, buffer)) return MAPPED;
    if (direction == DOWNLOAD && bytes <= LARGEST_SLOT) return BOUNCED;
    return STAGED;
  }

  /** A virtual thread would keep its carrier, and shared memory is handed over under the lock. */
  private static boolean canBlock(Timeline timeline, CoreBuffer buffer) {
    return timeline.queue instanceof BackendStream.Blocking
        && !Thread.currentThread().isVirtual()
        && buffer.context() == timeline.context
        && !(buffer instanceof CoreSharedBuffer)
        && buffer.memory.place() == BackendMemory.Place.DEVICE;
  }

  /** An upload does not wait for other work, unless staging would run out of room and wait too. */
  private static boolean isWorthBlocking(Timeline timeline, long bytes) {
    if (bytes <= SMALLEST_SLOT || !(timeline.queue instanceof BackendStream.Direct)) {
      return false;
    }
    // Nobody can tell whether native code has queued work, which a small upload must not wait for.
    return bytes <= MEDIUM_SLOT
        ? !timeline.isShared() && !timeline.hasPendingWork()
        : bytes > StagingPool.ROOM || timeline.poll(timeline.lastQueued());
  }

  /** An array can move. A file can shrink, which only a copy in Java survives. */
  private static boolean isPlain(MemorySegment host) {
    return host.isNative() && !host.isMapped();
  }

  private static boolean canMap(Timeline timeline, CoreBuffer buffer) {
    return timeline.context.traits.usesHostMemory()
        && buffer.owner instanceof PooledBuffer
        && buffer.isOrdered();
  }
}
