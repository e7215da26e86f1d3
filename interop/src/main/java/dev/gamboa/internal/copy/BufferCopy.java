package dev.gamboa.internal.copy;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.pool.Allocator;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;
import dev.gamboa.internal.support.Daemons;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Copies all of one buffer to the start of another. */
public final class BufferCopy implements Operation<CoreBuffer, CoreBuffer> {
  /** For two buffers that the stream reaches, and a source that is not empty. */
  public static final BufferCopy OPERATION = new BufferCopy();

  private static final long RELAY_BYTES = 4 << 20;

  private BufferCopy() {}

  public static void check(CoreBuffer source, CoreBuffer target) {
    source.checkOpen();
    target.checkWritable();
    SegmentCopy.checkFits(source.size, target.size);
    if (source.overlapsStartOf(target)) {
      throw SegmentCopy.overlap();
    }
  }

  @Override
  public HostWait hostWait(BackendStream queue, CoreBuffer source, CoreBuffer target) {
    return queue.waitToCopy(source.memory, target.memory);
  }

  @Override
  public void touch(Footprint footprint, CoreBuffer source, CoreBuffer target, long value) {
    source.touch(footprint, 0, source.size, false);
    target.touch(footprint, 0, source.size, true);
  }

  @Override
  public void issue(BackendStream queue, CoreBuffer source, CoreBuffer target, long value) {
    queue.copy(source.memory, source.offset, target.memory, target.offset, source.size);
  }

  /** Copies between buffers of any contexts. */
  public static void run(Allocator stream, CoreBuffer source, CoreBuffer target) {
    Timeline timeline = stream.timeline;
    timeline.checkOpen();
    check(source, target);
    if (source.size == 0) {
      return;
    }
    if (HostSideCopy.suits(timeline, source, target)) {
      HostSideCopy.submit(timeline, source, target);
    } else if (SideStream.reaches(timeline, source) && SideStream.reaches(timeline, target)) {
      connect(timeline, source.context());
      connect(timeline, target.context());
      timeline.submit(OPERATION, source, target, 0);
    } else {
      relay(stream, source, target);
    }
  }

  private static void connect(Timeline timeline, ContextState other) {
    if (other != timeline.context) {
      other.loss.check();
      BackendContext own = timeline.context.backend;
      if (!own.isConnectedTo(other.backend) && !timeline.isCapturing()) {
        Daemons.runWaiting(() -> own.connectTo(other.backend));
      }
    }
  }

  /** Copies between buffers that no one driver reaches, by way of the host, and waits for it. */
  private static void relay(Allocator stream, CoreBuffer source, CoreBuffer target) {
    stream.timeline.refuseIfCapturing("copy through the host");
    Waits.drain(stream.timeline, false);
    try (SideStream reader = SideStream.reaching(source, stream);
        SideStream writer = SideStream.reaching(target, stream);
        Arena arena = Arena.ofConfined()) {
      MemorySegment bounce = arena.allocate(Math.min(RELAY_BYTES, source.size));
      for (long at = 0; at < source.size; at += RELAY_BYTES) {
        long length = Math.min(RELAY_BYTES, source.size - at);
        SegmentCopy.download(reader.stream(), source.slice(at, length), bounce);
        SegmentCopy.upload(writer.stream(), bounce.asSlice(0, length), target.slice(at, length));
      }
    }
  }
}
