package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceLostException;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/** How far one stream has come. Anyone may read it; each writer names the lock that it needs. */
final class Positions {
  private static final long END = Long.MAX_VALUE;

  private static final AtomicLongFieldUpdater<Positions> QUEUED =
      AtomicLongFieldUpdater.newUpdater(Positions.class, "queued");
  private static final AtomicLongFieldUpdater<Positions> REACHED =
      AtomicLongFieldUpdater.newUpdater(Positions.class, "reached");

  private volatile long queued;
  private volatile long reached;
  private volatile long seen;

  /** The last position that something is waiting to see. */
  private long awaited;

  /** The last such position that stands for work which native code was about to queue. */
  private volatile long announced;

  /** No fence will tell of the positions not yet reached. */
  private volatile boolean unobservable;

  /** Positions past {@link #lostAfter} never completed, though nothing runs there any more. */
  private volatile @Nullable DeviceLostException loss;

  private long lostAfter;

  /** Notes that the driver has the operation at a position. Needs the timeline's lock. */
  void queue(long position) {
    QUEUED.lazySet(this, position);
  }

  /** Needs the timeline's lock. */
  void awaitSeen(long position) {
    awaited = position;
  }

  /** Notes that native code is to queue the work of a position. Needs the timeline's lock. */
  void announce(long position) {
    if (awaited == position) {
      announced = position;
    }
  }

  boolean hasUnseenAnnouncement() {
    return seen < announced;
  }

  long lastReached() {
    return reached;
  }

  /** Needs the fences' lock. */
  void reach(long position, boolean byUser) {
    if (position > reached) {
      REACHED.lazySet(this, position);
    }
    if (byUser && hasUnseenWork() && position > seen) {
      seen = position;
    }
  }

  long lastQueued() {
    return queued;
  }

  boolean hasPendingWork() {
    return !hasReached(queued);
  }

  boolean hasUnseenWork() {
    return seen < awaited;
  }

  boolean hasReached(long position) {
    return reached >= position;
  }

  boolean hasSeen(long position) {
    return seen >= position;
  }

  boolean isFinished() {
    return reached == END;
  }

  /** Notes that nothing runs here any more. Needs the fences' lock. */
  void finish(@Nullable DeviceLostException failure) {
    if (failure != null) {
      lostAfter = reached;
      loss = failure;
    }
    reach(END, true);
  }

  void stopObserving() {
    unobservable = true;
  }

  /** Throws if the timeline ended in a loss before it came to a position. */
  void checkNotLostBefore(long position) {
    DeviceLostException failure = loss;
    if (failure != null && position > lostAfter) {
      throw failure;
    }
  }

  /** Throws if a position never was reached, or there is no telling any more when it will be. */
  void checkReachable(long position) {
    checkNotLostBefore(position);
    if (unobservable && !hasReached(position)) {
      throw new IllegalStateException(
          "The stream was closed during a capture, so the end of its work cannot be seen;"
              + " Device.trim() waits for it");
    }
  }
}
