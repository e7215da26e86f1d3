package dev.gamboa.internal.runtime;

import dev.gamboa.device.DeviceException;
import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.PooledBuffer;
import dev.gamboa.internal.copy.Fill;
import dev.gamboa.internal.copy.SegmentCopy;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.pool.Allocator;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** What {@code gamboa.debug} does to pooled memory: poison in it, and guard bytes behind it. */
final class Guards {
  /** A NaN as a half, a float or a double, and -1 as an integer. */
  private static final byte POISON = -1;

  private static final byte GUARD = (byte) 0xCB;
  private static final int GUARD_BYTES = 256;

  /** An overrun should land in no other buffer, even if a size was a count of doubles. */
  private static final long MOST_SPARE_BYTES = 1 << 20;

  private Guards() {}

  static PooledBuffer allocate(Allocator stream, long size) {
    long limit = stream.timeline.context.facts.maxAllocationBytes();
    if (!isGuarded(size, limit)) {
      return PooledBuffer.allocate(stream, size);
    }
    long spare = Math.clamp(7 * size, GUARD_BYTES, MOST_SPARE_BYTES);
    PooledBuffer buffer = PooledBuffer.allocate(stream, size, spare);
    Undo.ifFails(
        () -> {
          stream.timeline.submit(Fill.BYTES, buffer, Operation.NOTHING, POISON);
          arm(stream, buffer);
        },
        buffer::close);
    return buffer;
  }

  private static boolean isGuarded(long size, long limit) {
    return size >= 0 && size <= Math.min(limit, Long.MAX_VALUE / 8) - MOST_SPARE_BYTES;
  }

  private static void arm(Allocator stream, PooledBuffer buffer) {
    stream.timeline.submit(Fill.BYTES, buffer.beyond(GUARD_BYTES), Operation.NOTHING, GUARD);
  }

  /** Throws if some work, which has run, wrote past the end of a buffer that it was given. */
  static void check(Allocator stream, Object work, StreamResource resource) {
    if (!(resource instanceof CoreBuffer given && given.owner instanceof PooledBuffer buffer)
        || !isGuarded(buffer.size, buffer.context().facts.maxAllocationBytes())
        || stream.timeline.isCapturing()) {
      return;
    }
    byte[] guard = new byte[GUARD_BYTES];
    try {
      SegmentCopy.download(stream, buffer.beyond(GUARD_BYTES), MemorySegment.ofArray(guard));
    } catch (IllegalStateException closedMeanwhile) {
      return;
    }
    byte[] intact = new byte[GUARD_BYTES];
    Arrays.fill(intact, GUARD);
    int at = Arrays.mismatch(guard, intact);
    if (at >= 0) {
      arm(stream, buffer);
      throw new DeviceException(
          buffer.context().runtime(),
          "gamboa.debug: the %s wrote past the end of a %s, at byte %s"
              .formatted(work, buffer, buffer.size + at));
    }
  }
}
