package dev.gamboa.internal.buffer;

import dev.gamboa.internal.order.Timeline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The shared memory that the device has, by timeline and in order of last use. A wait so looks only
 * at what it may have finished, and makes no garbage.
 */
final class LentMemory {
  /** One allocation's last use on one timeline. Its handover's lock and this object's guard it. */
  static final class Use {
    final Handover handover;
    private @Nullable Line line;
    private long position;
    private @Nullable Use before;
    private @Nullable Use after;

    Use(Handover handover) {
      this.handover = handover;
    }

    boolean isOn(@Nullable Timeline timeline) {
      return (line == null ? null : line.timeline) == timeline;
    }

    /** Asks the driver. */
    boolean isOver() {
      Line own = line;
      if (own != null && !own.timeline.hasReached(position)) {
        own.timeline.refresh();
      }
      return own != null && own.timeline.hasReached(position);
    }

    boolean isSeen() {
      return line != null && line.timeline.hasSeen(position);
    }
  }

  private static final class Line {
    final Timeline timeline;
    volatile @Nullable Use first;
    @Nullable Use last;

    Line(Timeline timeline) {
      this.timeline = timeline;
    }
  }

  /** Past this many, those of idle streams go, so that a wait does not pay for them. */
  private static final int SPARE_LINES = 8;

  private volatile Line[] lines = {};

  synchronized void moveToEnd(Use use, Timeline timeline, long position) {
    Line line = use.line != null ? use.line : lineOf(timeline);
    remove(use);
    use.line = line;
    use.position = position;
    use.before = line.last;
    if (line.last == null) {
      line.first = use;
    } else {
      line.last.after = use;
    }
    line.last = use;
  }

  private Line lineOf(Timeline timeline) {
    for (Line line : lines) {
      if (line.timeline == timeline) {
        return line;
      }
    }
    List<Line> next = new ArrayList<>(List.of(lines));
    next.removeIf(
        line -> line.first == null && (lines.length > SPARE_LINES || line.timeline.isFinished()));
    next.add(new Line(timeline));
    lines = next.toArray(new Line[0]);
    return next.getLast();
  }

  synchronized void remove(Use use) {
    Line line = use.line;
    if (line == null) {
      return;
    }
    if (use.before == null) {
      line.first = use.after;
    } else {
      use.before.after = use.after;
    }
    if (use.after == null) {
      line.last = use.before;
    } else {
      use.after.before = use.before;
    }
    use.line = null;
    use.before = null;
    use.after = null;
  }

  /** Gives the host every allocation that the user has seen all the streams finish with. */
  void returnToHost() {
    for (Line line : lines) {
      // A wait on one stream may have been ordered after events of the others.
      if (!endSeenUses(line)) {
        line.timeline.refresh();
        var _ = endSeenUses(line);
      }
    }
  }

  /** Returns whether none is left. */
  private boolean endSeenUses(Line line) {
    for (Use use; line.first != null && (use = firstIfSeen(line)) != null; ) {
      use.handover.end(use);
    }
    return line.first == null;
  }

  private synchronized @Nullable Use firstIfSeen(Line line) {
    Use first = line.first;
    return first != null && first.isSeen() ? first : null;
  }
}
