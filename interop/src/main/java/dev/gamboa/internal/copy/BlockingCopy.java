package dev.gamboa.internal.copy;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.Ordering;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.support.Segments;
import java.lang.foreign.MemorySegment;

/** A copy between a segment and a buffer that is over when the driver returns. */
record BlockingCopy(Direction direction, boolean maps)
    implements Operation<CoreBuffer, MemorySegment> {
  static final BlockingCopy WRITE = new BlockingCopy(Direction.UPLOAD, false);
  static final BlockingCopy READ = new BlockingCopy(Direction.DOWNLOAD, false);
  static final BlockingCopy WRITE_MAPPED = new BlockingCopy(Direction.UPLOAD, true);
  static final BlockingCopy READ_MAPPED = new BlockingCopy(Direction.DOWNLOAD, true);

  void run(Timeline timeline, MemorySegment host, CoreBuffer buffer, long bytes) {
    // Other threads' work on these bytes has to wait on the host meanwhile, so keep that short.
    if (maps || (timeline.context.hasSeveralStreams() && timeline.hasPendingWork())) {
      Waits.drain(timeline, false);
    }
    Ordering.runToItsEnd(timeline, this, buffer, host, bytes);
  }

  @Override
  public void touch(Footprint footprint, CoreBuffer buffer, MemorySegment host, long bytes) {
    buffer.touch(footprint, 0, bytes, direction == Direction.UPLOAD);
    if (maps) {
      footprint.excludeOthers();
    }
  }

  @Override
  public void issue(BackendStream queue, CoreBuffer buffer, MemorySegment host, long bytes) {
    if (maps) {
      throughMapping((BackendStream.Direct) queue, buffer, host, bytes);
    } else if (direction == Direction.UPLOAD) {
      ((BackendStream.Direct) queue).write(host, buffer.memory, buffer.offset, bytes);
    } else {
      ((BackendStream.Blocking) queue).read(buffer.memory, buffer.offset, host, bytes);
    }
  }

  private void throughMapping(
      BackendStream.Direct queue, CoreBuffer buffer, MemorySegment host, long bytes) {
    long address = queue.map(buffer.memory, buffer.offset, bytes, direction == Direction.UPLOAD);
    try {
      if (direction == Direction.UPLOAD) {
        StagedCopy.copyOnHost(host, 0, Segments.ALL_MEMORY, address, bytes, bytes);
      } else {
        StagedCopy.copyOnHost(Segments.ALL_MEMORY, address, host, 0, bytes, bytes);
      }
    } finally {
      queue.unmap(buffer.memory, address);
    }
  }
}
