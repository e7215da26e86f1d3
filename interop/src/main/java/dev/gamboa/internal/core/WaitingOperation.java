package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceLostException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs an operation for which the driver keeps the calling thread until the stream is idle. That
 * wait is done here instead, without the stream's lock.
 */
final class WaitingOperation {
  private WaitingOperation() {}

  /**
   * @param issue makes the driver's calls on a timeline, whose lock is held
   */
  static void run(CoreStream stream, List<CoreBuffer> buffers, Consumer<Timeline> issue) {
    stream.timeline.drain(false);
    if (!issueIfIdle(stream, buffers, issue)) {
      // Another thread has queued work meanwhile, and may never stop.
      try (SideStream side = SideStream.in(stream.context)) {
        var _ = issueIfIdle(side.stream(), buffers, issue);
      }
    }
  }

  private static boolean issueIfIdle(
      CoreStream stream, List<CoreBuffer> buffers, Consumer<Timeline> issue) {
    buffers.forEach(buffer -> buffer.owner.admit(stream));
    Timeline timeline = stream.timeline;
    timeline.lock.lock();
    try {
      if (timeline.hasPendingWork()) {
        return false;
      }
      long position = timeline.begin();
      buffers.forEach(buffer -> buffer.enlist(stream, position));
      issue.accept(timeline);
      return true;
    } catch (DeviceLostException e) {
      throw stream.context.lose(e);
    } finally {
      timeline.lock.unlock();
    }
  }
}
