package dev.gamboa.internal.order;

import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.support.Undo;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The timelines of one context that were detached with work still to run. The next adoption of the
 * same stream goes on with its timeline. So rounds of joining need no ordering among themselves,
 * and leave one timeline however far the device is behind.
 */
public final class Detached {
  private Detached() {}

  /** Does what {@link Timeline#open} does, for someone else's stream. */
  public static Timeline adopt(ContextState context, Supplier<BackendStream> stream) {
    Timeline timeline = context.create(() -> resumeOrOpen(context, context.allocating(stream)));
    context.add(timeline);
    timeline.share();
    return timeline;
  }

  private static Timeline resumeOrOpen(ContextState context, BackendStream queue) {
    Object identity =
        Undo.<@Nullable Object>onFailure(() -> context.call(queue::identity), queue::release);
    Backlog.Point earlier = identity == null ? null : context.detached.remove(identity);
    if (earlier == null) {
      // Nothing else may come to ask about those of other streams.
      context.disposals.sweepOldest();
      return new Timeline(context, queue, identity);
    }
    context.disposals.add(queue::release);
    earlier.timeline().resume();
    return earlier.timeline();
  }

  /** Has a timeline ended once its work is over, unless it is adopted again before. */
  static void add(Timeline timeline, Runnable end) {
    ContextState context = timeline.context;
    Object identity = timeline.identity;
    var entry = new Backlog.Point(timeline, timeline.lastQueued());
    boolean resumable = identity != null && context.detached.putIfAbsent(identity, entry) == null;
    context.disposals.add(
        Backlog.of(timeline, entry.position()),
        () -> {
          if (!resumable || context.detached.remove(identity, entry)) {
            end.run();
          }
        });
  }
}
