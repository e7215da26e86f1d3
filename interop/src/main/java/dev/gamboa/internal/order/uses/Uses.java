package dev.gamboa.internal.order.uses;

import dev.gamboa.internal.order.uses.Footprint.Touch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The unfinished reads and writes of one stretch of memory, under whichever buffer's name.
 *
 * <p>While it is private to a stream, that stream's lock guards it. Once a second stream has used
 * it, the one lock of {@link Trail} does.
 */
@SuppressWarnings("ReferenceEquality") // A stream is equal only to itself.
public final class Uses {
  /** So many lanes are kept for reuse, so that a buffer can go back and forth with no garbage. */
  private static final int SPARE_LANES = 4;

  /** One stream's uses. */
  private static final class Lane {
    final Ranges reads = new Ranges();
    final Ranges writes = new Ranges();
    Progress stream;
    long latest;

    Lane(Progress stream) {
      this.stream = stream;
    }

    boolean isOver() {
      return stream.hasReached(latest);
    }
  }

  private final List<Lane> lanes = new ArrayList<>();

  /** The one stream that has used it. It changes once, to null, under that stream's lock. */
  volatile @Nullable Progress home;

  /** A thread that keeps being overtaken here, and that all others have to let pass. */
  public volatile @Nullable Thread claimant;

  /**
   * Creates it with no uses.
   *
   * @param home the stream that it starts out private to, if any
   */
  public Uses(@Nullable Progress home) {
    this.home = home;
  }

  public boolean isPrivateTo(Progress stream) {
    return home == stream;
  }

  void findEarlier(Trail asker, Touch touch, List<Conflict> found) {
    if (lanes.size() > SPARE_LANES) {
      lanes.removeIf(Lane::isOver);
    }
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      if (lane.stream != asker.stream && !lane.isOver()) {
        long position = lane.writes.latestIn(touch.start, touch.end);
        if (touch.writes) {
          position = Math.max(position, lane.reads.latestIn(touch.start, touch.end));
        }
        if (asker.isBehind(lane.stream, position)) {
          continue;
        }
        if (position == Trail.UNTOLD) {
          found.add(new Conflict.Untold(this, lane.stream, touch.start, touch.end));
        } else if (!isImplied(lane.stream, position, found)) {
          found.add(new Conflict.Earlier(this, lane.stream, position));
        }
      }
    }
  }

  /** An operation's buffers have often been used together before. */
  private static boolean isImplied(Progress stream, long position, List<Conflict> found) {
    return !found.isEmpty()
        && found.getLast() instanceof Conflict.Earlier last
        && last.stream() == stream
        && last.position() >= position;
  }

  void add(Progress stream, Touch touch, long position) {
    Lane lane = laneOf(stream);
    Ranges ranges = touch.writes ? lane.writes : lane.reads;
    // Native work that was announced may still come behind this.
    boolean untold = lane.latest == Trail.UNTOLD && isUntold(ranges, touch.start, touch.end);
    ranges.put(touch.start, touch.end, untold ? Trail.UNTOLD : position, stream);
    lane.latest = Math.max(lane.latest, position);
  }

  /** A write that follows the other streams' uses stands for them from now on. */
  void supersede(Progress writer, Touch touch) {
    // With two streams, a follower has only one to wait for anyway.
    for (int i = 0; lanes.size() > 2 && i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      if (lane.stream != writer && !lane.isOver()) {
        forget(lane, lane.reads, touch);
        forget(lane, lane.writes, touch);
      }
    }
  }

  private static void forget(Lane lane, Ranges ranges, Touch touch) {
    if (ranges.latestIn(touch.start, touch.end) > 0) {
      ranges.put(touch.start, touch.end, 0, lane.stream);
    }
  }

  private static boolean isUntold(Ranges ranges, long start, long end) {
    return ranges.latestIn(start, end) == Trail.UNTOLD;
  }

  /** Leaves other bytes as they are, since native code may have yet to queue its work on those. */
  void tell(Conflict.Untold work, long position) {
    Lane lane = laneOf(work.stream());
    for (Ranges ranges : List.of(lane.reads, lane.writes)) {
      if (isUntold(ranges, work.start(), work.end())) {
        ranges.put(work.start(), work.end(), position, lane.stream);
      }
    }
    lane.latest =
        Math.max(
            lane.reads.latestIn(Long.MIN_VALUE, Long.MAX_VALUE),
            lane.writes.latestIn(Long.MIN_VALUE, Long.MAX_VALUE));
  }

  private Lane laneOf(Progress stream) {
    Lane spare = null;
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      if (lane.stream == stream) {
        return lane;
      }
      spare = spare == null && lane.isOver() ? lane : spare;
    }
    if (spare == null) {
      spare = new Lane(stream);
      lanes.add(spare);
    }
    spare.stream = stream;
    spare.latest = 0;
    spare.reads.clear();
    spare.writes.clear();
    return spare;
  }
}
