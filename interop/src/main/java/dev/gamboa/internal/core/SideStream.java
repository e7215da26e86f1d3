package dev.gamboa.internal.core;

import dev.gamboa.internal.backend.Undo;

/** A stream that reaches a buffer for the length of one copy: the caller's own, or a new one. */
record SideStream(CoreStream stream, boolean owned) implements AutoCloseable {
  static SideStream reaching(CoreBuffer buffer, CoreStream callers) {
    return callers.reaches(buffer) ? new SideStream(callers, false) : in(buffer.context);
  }

  static SideStream in(Context context) {
    return new SideStream(CoreStream.create(context, null, false), true);
  }

  @Override
  public void close() {
    if (owned) {
      // The caller cannot close it again, as a failed close needs.
      Undo.ifFails(stream::close, () -> stream.context.disposals.retryLater(stream::close));
    }
  }
}
