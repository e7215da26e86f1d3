package dev.gamboa.internal.recording;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.order.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The user's code while a recording runs it. What that code does with a stream would not be part of
 * the recording, so streams report here.
 */
public final class Inside {
  enum Place {
    /** The code that is given the recorder. */
    RECORD,
    /** A recorded call, while a graph is being built. It does not run again. */
    CAPTURE,
    /** A recorded call, at a replay with no graph. */
    REPLAY
  }

  private static final ScopedValue<Inside> CURRENT = ScopedValue.newInstance();

  /** Spares every other operation the look-up. */
  private static final AtomicInteger RUNNING = new AtomicInteger();

  /** The buffers that the code has allocated. */
  final List<CoreBuffer> allocated = new ArrayList<>();

  /** The code has tried to queue work that a graph would not repeat. */
  boolean leftTheCapture;

  private final Place place;
  private final @Nullable Timeline replaying;

  Inside(Place place, @Nullable Timeline replaying) {
    this.place = place;
    this.replaying = replaying;
  }

  void run(Runnable code) {
    RUNNING.incrementAndGet();
    try {
      ScopedValue.where(CURRENT, this).run(code);
    } finally {
      RUNNING.decrementAndGet();
    }
  }

  private static @Nullable Inside current() {
    return RUNNING.get() > 0 && CURRENT.isBound() ? CURRENT.get() : null;
  }

  /**
   * Called before a stream queues work.
   *
   * @param recordable the name of the recorder's method for such work, if it has one
   */
  public static void beforeWork(Timeline timeline, @Nullable String recordable) {
    Inside inside = current();
    if (inside == null) {
      return;
    }
    if (inside.place == Place.RECORD && recordable != null) {
      throw new IllegalStateException(
          "A stream's %s inside Device.record would run once and not be recorded; use the recorder, or do it before recording"
              .formatted(recordable));
    }
    if (inside.place == Place.CAPTURE && !timeline.isCapturing()) {
      inside.leftTheCapture = true;
      throw new IllegalStateException(
          "A graph would not repeat this work, so the recorded call is going to run without one");
    }
  }

  /** Has a recorded call's scratch memory outlive the work that the call queues. */
  public static void afterAllocation(CoreBuffer buffer) {
    Inside inside = current();
    if (inside != null && inside.replaying != null) {
      buffer.prepareFor(inside.replaying);
      inside.allocated.add(buffer);
    }
  }
}
