package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceLostException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The queued work that something has to outlive: a position on each of some streams. Immutable. */
public final class Backlog {
  public static final Backlog NONE = new Backlog(List.of());

  public record Point(Timeline timeline, long position) {
    public boolean isReached() {
      return timeline.hasReached(position);
    }
  }

  private final List<Point> points;

  private Backlog(List<Point> points) {
    this.points = points;
  }

  public static Backlog of(Timeline timeline, long position) {
    return timeline.hasReached(position)
        ? NONE
        : new Backlog(List.of(new Point(timeline, position)));
  }

  /** Returns everything queued so far on these streams, waiting out any operation half queued. */
  public static Backlog behind(Timeline[] timelines) {
    List<Point> points = new ArrayList<>();
    for (Timeline timeline : timelines) {
      Point point = new Point(timeline, timeline.mark());
      if (!point.isReached()) {
        points.add(point);
      }
    }
    return new Backlog(points);
  }

  public List<Point> points() {
    return points;
  }

  /** Returns whether the work is known to be complete, without asking the driver. */
  public boolean isDone() {
    for (Point point : points) {
      if (!point.isReached()) {
        return false;
      }
    }
    return true;
  }

  /** Asks the driver, without waiting. */
  public boolean poll() {
    boolean done = true;
    for (Point point : points) {
      done &= point.timeline.poll(point.position);
    }
    return done;
  }

  /** Waits for the work, but for any on a stream being captured, and tells if none is left. */
  private boolean awaitUnlessCapturing() {
    for (Point point : points) {
      if (!point.isReached() && !point.timeline.isCapturing()) {
        Waits.await(point.timeline, point.position);
      }
    }
    return isDone();
  }

  /** Does the same, for giving memory up, where it is enough that a lost device has stopped. */
  public boolean awaitOver() {
    try {
      return awaitUnlessCapturing();
    } catch (DeviceLostException e) {
      points.forEach(point -> Waits.awaitStop(point.timeline));
      return true;
    }
  }

  /** Waits for some streams as the user would, who has then seen their work. */
  public static void see(Timeline[] timelines) {
    for (Timeline timeline : timelines) {
      long position = timeline.mark();
      Waits.await(timeline, position);
      synchronized (timeline.fences) {
        timeline.fences.reach(position, true);
      }
    }
  }

  public boolean isOnLostDevice() {
    return points.stream()
        .anyMatch(point -> !point.isReached() && point.timeline.context.loss.hasHappened());
  }

  public boolean isAbandoned() {
    return points.stream().anyMatch(point -> !point.isReached() && point.timeline.isAbandoned());
  }

  /** Returns whether all the unfinished work is on one stream. */
  public boolean isDoneBut(Timeline timeline) {
    for (Point point : points) {
      if (point.timeline != timeline && !point.isReached()) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether every stream with unfinished work here also has some in the other. */
  public boolean staysWithin(Backlog other) {
    for (Point point : points) {
      if (!point.isReached() && !other.isPendingOn(point.timeline)) {
        return false;
      }
    }
    return true;
  }

  private boolean isPendingOn(Timeline timeline) {
    for (Point point : points) {
      if (point.timeline == timeline && !point.isReached()) {
        return true;
      }
    }
    return false;
  }

  /** Returns the unfinished work of both. */
  public Backlog and(Backlog other) {
    if (isDone() || other.isDone()) {
      return isDone() ? other : this;
    }
    Map<Timeline, Point> latest = new LinkedHashMap<>();
    for (List<Point> list : List.of(points, other.points)) {
      for (Point point : list) {
        if (!point.isReached()) {
          latest.merge(point.timeline, point, (a, b) -> a.position > b.position ? a : b);
        }
      }
    }
    return new Backlog(List.copyOf(latest.values()));
  }
}
