package dev.gamboa.internal.copy;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Endings;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.pool.Allocator;
import java.util.Set;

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
    ContextState context = buffer.context();
    Timeline timeline = Timeline.open(context, () -> context.backend.newStream(null, Set.of()));
    return new SideStream(new Allocator(buffer.pools, timeline), true);
  }

  @Override
  public void close() {
    if (temporary) {
      Endings.closeTemporary(stream.timeline, stream::close);
    }
  }
}
