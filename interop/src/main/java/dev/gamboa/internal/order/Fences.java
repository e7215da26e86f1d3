package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.support.Pauses;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The driver events that mark positions on one timeline, oldest first. They have a lock of their
 * own, so that a thread which keeps the stream busy keeps nobody from learning how far it has come.
 * Events are reused, so a fence costs no allocation.
 */
final class Fences {
  /** Covers a full ring of staged copies; a burst beyond it gives its events back. */
  private static final int MAX_SPARES = 96;

  /** With fewer unfinished fences, a new event costs less than asking after the old ones. */
  private static final int WORTH_ASKING = 16;

  /** Past this many unfinished fences, operations get none in case another stream should wait. */
  private static final int PLENTY = 1024;

  final Positions positions;

  /** Threads that are using a fence with no lock. Guarded by this. */
  int waiters;

  /**
   * How often a thread has begun to use the driver's stream with no lock; negative once none may.
   */
  private final AtomicLong entries = new AtomicLong();

  /** How often one has finished. Guarded by this. */
  long exits;

  private final BackendStream queue;
  private final Sharing sharing;
  private final Loss loss;
  private final Consumer<Runnable> releaseLater;
  private final ArrayDeque<Fence> spares = new ArrayDeque<>();

  /** Those before {@link #oldest} have been retired. */
  private final List<Fence> recorded = new ArrayList<>();

  private int oldest;
  private volatile long lastMarked;
  private volatile boolean ended;

  Fences(
      BackendStream queue,
      Positions positions,
      Sharing sharing,
      Loss loss,
      Consumer<Runnable> releaseLater) {
    this.queue = queue;
    this.positions = positions;
    this.sharing = sharing;
    this.loss = loss;
    this.releaseLater = releaseLater;
  }

  boolean hasEnded() {
    return ended;
  }

  /** Keeps the timeline from ending until the caller lowers {@link #waiters}, unless it has. */
  synchronized boolean addWaiter() {
    waiters += ended ? 0 : 1;
    return !ended;
  }

  /** Keeps the driver's stream until the caller raises {@link #exits}, if it may be touched. */
  boolean enterStream() {
    return sharing.isOfThisThread() && entries.getAndIncrement() >= 0;
  }

  boolean hasLeftStream() {
    return entries.get() < 0;
  }

  /** Stops all use of the driver's stream, and returns whether this call was the one that did. */
  boolean leaveStream() {
    boolean[] first = new boolean[1];
    Pauses.until(
        () -> {
          synchronized (this) {
            if (entries.compareAndSet(exits, Long.MIN_VALUE)) {
              first[0] = true;
              sharing.setEnded(true);
            }
            return hasLeftStream();
          }
        });
    return first[0];
  }

  synchronized void returnToStream() {
    entries.set(exits);
  }

  /**
   * Records a fence behind the work queued so far. Needs the timeline's lock or {@link
   * #enterStream}.
   *
   * @param held whether the caller is going to {@link #drop} it
   */
  Fence record(long position, boolean forUser, boolean held) {
    Fence fence = takeSpare();
    try {
      fence = fence != null ? fence : new Fence(queue.newEvent());
      queue.record(fence.event);
    } catch (RuntimeException | Error e) {
      if (fence != null) {
        recycle(fence);
      }
      throw ExceptionUtils.<RuntimeException>rethrow(
          e instanceof DeviceLostException lost ? loss.record(lost) : e);
    }
    synchronized (this) {
      fence.position = position;
      fence.forUser = forUser;
      fence.holders = held ? 2 : 1;
      // Another thread may have recorded one for a later position meanwhile.
      int index = recorded.size();
      while (index > oldest && recorded.get(index - 1).position > position) {
        index--;
      }
      recorded.add(index, fence);
      lastMarked = Math.max(lastMarked, position);
    }
    return fence;
  }

  /**
   * Retires first, since fences that only other streams wait for would otherwise pile up. One
   * question about the middle one answers for half of them.
   */
  private synchronized @Nullable Fence takeSpare() {
    for (boolean ask = spares.isEmpty(); ask && recorded.size() - oldest >= WORTH_ASKING; ) {
      Fence middle = recorded.get((oldest + recorded.size()) / 2);
      ask = !sharing.hidesFences() && isDone(middle);
      reach(ask ? middle.position : 0, false);
    }
    return spares.poll();
  }

  /** The first look takes no lock, since it need only be about right. */
  boolean areTooMany() {
    if (recorded.size() - oldest >= PLENTY) {
      refresh();
    }
    return recorded.size() - oldest >= PLENTY;
  }

  /** Returns whether the user may still ask about an event or a future. */
  synchronized boolean hasAnyForUser() {
    return recorded.stream().skip(oldest).anyMatch(fence -> fence.forUser);
  }

  /** Returns whether a fence has been recorded at or after a position. */
  boolean marks(long position) {
    return lastMarked >= position;
  }

  /** Holds the earliest fence at or after a position until {@link #drop}; null if there is none. */
  synchronized @Nullable Fence hold(long position) {
    if (oldest == recorded.size() || recorded.getLast().position < position) {
      return null;
    }
    // It is usually the newest that is asked for.
    int newest = recorded.size() - 1;
    int low = newest > oldest && recorded.get(newest - 1).position < position ? newest : oldest;
    for (int high = newest; low < high; ) {
      int middle = (low + high) >>> 1;
      if (recorded.get(middle).position < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    recorded.get(low).holders++;
    return recorded.get(low);
  }

  /** Has another stream wait for the fence of a position. Returns false if that cannot be yet. */
  boolean order(BackendStream follower, long position) {
    Fence fence;
    synchronized (this) {
      fence = ended ? null : hold(position);
      if (fence == null) {
        return positions.hasReached(position);
      }
      waiters++;
    }
    try {
      follower.waitFor(fence.event);
      return true;
    } finally {
      synchronized (this) {
        waiters--;
        drop(fence);
      }
    }
  }

  synchronized void drop(Fence fence) {
    if (--fence.holders == 0) {
      recycle(fence);
    }
  }

  private synchronized void recycle(Fence fence) {
    if (ended || spares.size() >= MAX_SPARES) {
      releaseLater.accept(fence.event::release);
    } else {
      spares.push(fence);
    }
  }

  /** Asks the driver which fences have completed. */
  synchronized void refresh() {
    loss.check();
    retire(true);
  }

  /** Notes that a wait has come to a position. Needs this object's lock. */
  void reach(long position, boolean byUser) {
    positions.reach(position, byUser);
    retire(false);
  }

  private void retire(boolean askDriver) {
    if (oldest == recorded.size() || (askDriver && sharing.hidesFences())) {
      return;
    }
    for (Fence fence; oldest < recorded.size(); drop(recorded.get(oldest++))) {
      fence = recorded.get(oldest);
      if (!positions.hasReached(fence.position) && !(askDriver && isDone(fence))) {
        break;
      }
      positions.reach(fence.position, fence.forUser);
    }
    if (oldest == recorded.size()) {
      oldest = 0;
      recorded.clear();
    } else if (oldest > MAX_SPARES + recorded.size() / 2) {
      recorded.subList(0, oldest).clear();
      oldest = 0;
    }
  }

  boolean isDone(Fence fence) {
    try {
      return fence.event.isDone();
    } catch (DeviceLostException e) {
      throw loss.record(e);
    }
  }

  /** Gives up every event that nobody else holds. Needs this object's lock. */
  void end() {
    ended = true;
    while (oldest < recorded.size()) {
      drop(recorded.get(oldest++));
    }
    while (!spares.isEmpty()) {
      recycle(spares.pop());
    }
  }
}
