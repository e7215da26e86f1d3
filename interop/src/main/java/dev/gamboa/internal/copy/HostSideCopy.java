package dev.gamboa.internal.copy;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.CoreSharedBuffer;
import dev.gamboa.internal.buffer.PooledBuffer;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.spi.BackendStream;

/**
 * A copy between a pooled buffer and shared memory that the host has. It goes through the host's
 * view, which spares the two commands of a handover and, on a discrete card, their transfers.
 */
record HostSideCopy(Direction direction)
    implements Operation<CoreBuffer, CoreSharedBuffer.HostSide> {
  private static final HostSideCopy UP = new HostSideCopy(Direction.UPLOAD);
  private static final HostSideCopy DOWN = new HostSideCopy(Direction.DOWNLOAD);

  static boolean suits(Timeline timeline, CoreBuffer source, CoreBuffer target) {
    boolean up = source instanceof CoreSharedBuffer;
    return (up ? source : target) instanceof CoreSharedBuffer shared
        && (up ? target : source).owner instanceof PooledBuffer
        && source.pools == target.pools
        && shared.context() == timeline.context
        && shared.awaitsHandover()
        // Where the driver keeps a copy, another stream's handover could take it before it lands.
        && (up || shared.isZeroCopy());
  }

  static void submit(Timeline timeline, CoreBuffer source, CoreBuffer target) {
    if (source instanceof CoreSharedBuffer shared) {
      timeline.submit(UP, target, shared.hostSide(), source.size);
    } else {
      timeline.submit(DOWN, source, ((CoreSharedBuffer) target).hostSide(), source.size);
    }
  }

  @Override
  public void touch(
      Footprint footprint, CoreBuffer pooled, CoreSharedBuffer.HostSide side, long bytes) {
    pooled.touch(footprint, 0, bytes, direction == Direction.UPLOAD);
    side.buffer().touch(footprint, 0, bytes, direction == Direction.DOWNLOAD);
  }

  @Override
  public void issue(
      BackendStream queue, CoreBuffer pooled, CoreSharedBuffer.HostSide side, long bytes) {
    CoreBuffer shared = side.buffer();
    if (direction == Direction.UPLOAD) {
      queue.upload(shared.memory, shared.offset, pooled.memory, pooled.offset, bytes);
    } else {
      queue.download(pooled.memory, pooled.offset, shared.memory, shared.offset, bytes);
    }
  }
}
