package dev.gamboa.internal.copy;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.pool.Allocator;
import dev.gamboa.internal.pool.StagingPool;
import dev.gamboa.internal.pool.StagingPool.Slot;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;
import dev.gamboa.internal.support.Segments;
import java.lang.foreign.MemorySegment;

/**
 * Copies between a segment and a buffer through pinned memory, a piece at a time, so that the CPU's
 * copy of one piece overlaps the transfer of another.
 */
final class StagedCopy {
  private static final long CREW_BYTES = 4 << 20;

  private static final Piece UP = new Piece(Direction.UPLOAD);
  private static final Piece DOWN = new Piece(Direction.DOWNLOAD);

  /** Its value is the piece's offset in the buffer. */
  private record Piece(Direction direction) implements Operation<CoreBuffer, Slot> {
    @Override
    public HostWait hostWait(BackendStream queue, CoreBuffer buffer, Slot slot) {
      return queue.waitToCopy(slot.memory, buffer.memory);
    }

    @Override
    public void issue(BackendStream queue, CoreBuffer buffer, Slot slot, long at) {
      if (direction == Direction.UPLOAD) {
        queue.upload(slot.memory, buffer.memory, buffer.offset + at, slot.bytes());
      } else {
        queue.download(buffer.memory, buffer.offset + at, slot.memory, slot.bytes());
      }
    }

    @Override
    public Ending ending() {
      return Ending.FENCED;
    }
  }

  private StagedCopy() {}

  static void run(
      Direction direction, Allocator stream, MemorySegment host, CoreBuffer buffer, long bytes) {
    ContextState context = stream.pools.context;
    context.retain();
    try {
      if (direction == Direction.UPLOAD) {
        upload(stream, host, buffer, bytes);
      } else {
        download(stream, buffer, host, bytes);
      }
    } finally {
      context.disposals.sweep(false);
      context.release();
    }
  }

  /** Copies one piece, with the help of other threads if the whole is worth waking them. */
  static void copyOnHost(
      MemorySegment source,
      long sourceOffset,
      MemorySegment target,
      long targetOffset,
      long bytes,
      long whole) {
    if (whole < CREW_BYTES) {
      Segments.copy(source, sourceOffset, target, targetOffset, bytes);
    } else {
      CopyCrew.copy(source, sourceOffset, target, targetOffset, bytes);
    }
  }

  private static Slot take(Allocator stream, long at, long end) {
    return stream.pools.staging.take(stream.timeline, Math.min(StagingPool.LARGEST_SLOT, end - at));
  }

  private static void upload(Allocator stream, MemorySegment source, CoreBuffer target, long end) {
    for (long at = 0; at < end; at += StagingPool.LARGEST_SLOT) {
      Slot slot = take(stream, at, end);
      try {
        copyOnHost(source, at, slot.memory.host(), 0, slot.bytes(), end);
        stream.timeline.submit(UP, target, slot, at);
      } finally {
        slot.giveBack();
      }
    }
  }

  /** Keeps one piece ahead. */
  private static void download(
      Allocator stream, CoreBuffer source, MemorySegment target, long end) {
    Slot arriving = null;
    Slot next = null;
    try {
      for (long at = 0; at < end || arriving != null; at += StagingPool.LARGEST_SLOT) {
        if (at < end) {
          next = take(stream, at, end);
          stream.timeline.submit(DOWN, source, next, at);
        }
        if (arriving != null) {
          arriving.awaitContents();
          copyOnHost(
              arriving.memory.host(),
              0,
              target,
              at - StagingPool.LARGEST_SLOT,
              arriving.bytes(),
              end);
          arriving.giveBack();
        }
        arriving = next;
        next = null;
      }
    } finally {
      if (arriving != null) {
        arriving.giveBack();
      }
      if (next != null) {
        next.giveBack();
      }
    }
  }
}
