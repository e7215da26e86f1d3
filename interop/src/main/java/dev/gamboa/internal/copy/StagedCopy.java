package dev.gamboa.internal.copy;

import static dev.gamboa.internal.pool.StagingPool.LARGEST_SLOT;

import dev.gamboa.device.DeviceException;
import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.pool.Allocator;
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

  /** The stream's next wait tells when its slot is free, so it needs no fence. */
  private static final Piece ONLY_UP = new Piece(Direction.UPLOAD, Operation.Ending.QUEUED);

  private static final Piece UP = new Piece(Direction.UPLOAD, Operation.Ending.FENCED);
  static final Piece DOWN = new Piece(Direction.DOWNLOAD, Operation.Ending.FENCED);

  /** Its value is the piece's offset in the buffer. */
  record Piece(Direction direction, Ending ending) implements Operation<CoreBuffer, Slot> {
    @Override
    public HostWait hostWait(BackendStream queue, CoreBuffer buffer, Slot slot) {
      return queue.waitToCopy(slot.memory, buffer.memory);
    }

    @Override
    public void touch(Footprint footprint, CoreBuffer buffer, Slot slot, long at) {
      buffer.touch(footprint, at, slot.bytes(), direction == Direction.UPLOAD);
    }

    @Override
    public void issue(BackendStream queue, CoreBuffer buffer, Slot slot, long at) {
      if (direction == Direction.UPLOAD) {
        queue.upload(slot.memory, slot.offset(), buffer.memory, buffer.offset + at, slot.bytes());
      } else {
        queue.download(buffer.memory, buffer.offset + at, slot.memory, slot.offset(), slot.bytes());
      }
    }

    void submit(Allocator stream, CoreBuffer buffer, Slot slot, long at) {
      try {
        stream.timeline.submit(this, buffer, slot, at);
      } catch (DeviceException e) {
        throw mayStillRun(stream, slot, e);
      }
    }
  }

  private StagedCopy() {}

  /** A copy that has failed may have been queued all the same. */
  private static DeviceException mayStillRun(Allocator stream, Slot slot, DeviceException failure) {
    slot.use(stream.timeline, stream.timeline.mark());
    return failure;
  }

  /** The context must not go back to its owner while a thread has one of its slots. */
  static void run(
      Route route,
      Direction direction,
      Allocator stream,
      MemorySegment host,
      CoreBuffer buffer,
      long bytes) {
    ContextState context = stream.pools.context;
    context.retain();
    try {
      if (route == Route.BOUNCED) {
        bounce(stream, buffer, host, bytes);
      } else if (direction == Direction.UPLOAD) {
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
    return stream.staging.take(Math.min(LARGEST_SLOT, end - at), true);
  }

  private static void upload(Allocator stream, MemorySegment source, CoreBuffer target, long end) {
    for (long at = 0; at < end; at += LARGEST_SLOT) {
      Slot slot = take(stream, at, end);
      try {
        copyOnHost(source, at, slot.memory.host(), slot.offset(), slot.bytes(), end);
        (end <= LARGEST_SLOT ? ONLY_UP : UP).submit(stream, target, slot, at);
      } finally {
        stream.staging.giveBack(slot);
      }
    }
  }

  private static void bounce(
      Allocator stream, CoreBuffer source, MemorySegment target, long bytes) {
    Slot slot = take(stream, 0, bytes);
    try {
      MemorySegment landing = slot.landing();
      BlockingCopy.READ.run(stream.timeline, landing, source, bytes);
      copyOnHost(landing, 0, target, 0, bytes, bytes);
    } catch (DeviceException e) {
      throw mayStillRun(stream, slot, e);
    } finally {
      stream.staging.giveBack(slot);
    }
  }

  /** Keeps one piece ahead. */
  private static void download(
      Allocator stream, CoreBuffer source, MemorySegment target, long end) {
    Slot arriving = null;
    Slot next = null;
    try {
      for (long at = 0; at < end || arriving != null; at += LARGEST_SLOT) {
        if (at < end) {
          next = take(stream, at, end);
          DOWN.submit(stream, source, next, at);
        }
        if (arriving != null) {
          arriving.awaitContents();
          MemorySegment piece = arriving.memory.host();
          copyOnHost(piece, arriving.offset(), target, at - LARGEST_SLOT, arriving.bytes(), end);
          stream.staging.giveBack(arriving);
        }
        arriving = next;
        next = null;
      }
    } finally {
      if (arriving != null) {
        stream.staging.giveBack(arriving);
      }
      if (next != null) {
        stream.staging.giveBack(next);
      }
    }
  }
}
