package dev.gamboa.internal.copy;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.pool.Allocator;

/** A stream that reaches a buffer for the length of one copy: the caller's own, or a new one. */
record SideStream(Allocator stream, boolean temporary) implements AutoCloseable {
  static boolean reaches(Timeline timeline, CoreBuffer buffer) {
    return buffer.context() == timeline.context
        || (timeline.queue.traits().copiesAcrossContexts()
            && timeline.context.backend.reaches(buffer.context().backend));
  }

  static SideStream reaching(CoreBuffer buffer, Allocator callers) {
    return reaches(callers.timeline, buffer) ? new SideStream(callers, false) : beside(buffer);
  }

  /** Opens one in the buffer's context. */
  static SideStream beside(CoreBuffer buffer) {
    return new SideStream(
        new Allocator(buffer.pools, Timeline.openTemporary(buffer.context())), true);
  }

  @Override
  public void close() {
    if (temporary) {
      stream.timeline.closeTemporary(stream::close);
    }
  }
}
