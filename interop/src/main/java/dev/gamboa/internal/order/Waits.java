package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.support.Daemons;
import dev.gamboa.internal.support.Pauses;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/**
 * The waits for a timeline, each in the way that suits the thread and the driver. None holds a
 * lock.
 *
 * <p>A waiter keeps the timeline from ending. It lowers the count with no call, which a full stack
 * could refuse.
 */
public final class Waits {
  /** Longer than the transfer of a staging slot, which a pause would delay. */
  private static final long SPIN_NANOS = 300_000;

  /** Beyond this, the watcher's delay is a small part of the wait. */
  private static final long YIELD_NANOS = 150_000;

  /** An idle stream too takes a moment to pass a new fence, so any timed wait gives it these. */
  private static final long GRACE_NANOS = 2_000_000;

  private static final int GRACE_POLLS = 4;

  /** Queues a wait for a fence of another timeline. */
  private record Follow(Timeline timeline, Timeline other) implements Operation<Operand, Fence> {
    @Override
    public void issue(BackendStream queue, Operand none, Fence fence, long value) {
      try {
        queue.waitFor(fence.event);
        timeline.trail.follow(other, fence.position);
      } catch (DeviceLostException e) {
        // The status may be the event's. If so, the other context is lost, and not this one.
        if (!isLost(other)) {
          throw e;
        }
      }
    }

    @Override
    public Ending ending() {
      return Ending.ORDERED;
    }
  }

  /** Queues a wait for the event whose handle is the value. */
  private static final class FollowForeign implements Operation<Operand, Object> {
    static final FollowForeign OPERATION = new FollowForeign();

    @Override
    public void issue(BackendStream queue, Operand none, Object nothing, long event) {
      queue.waitForForeign(MemorySegment.ofAddress(event));
    }

    @Override
    public Ending ending() {
      return Ending.ORDERED;
    }
  }

  private Waits() {}

  /** Orders a timeline's later work after someone else's event. */
  public static void followForeign(Timeline timeline, MemorySegment event) {
    Validate.isTrue(event.isNative(), "An event handle cannot be a heap segment");
    Validate.isTrue(event.address() != 0, "An event handle cannot be NULL");
    timeline.checkOpen();
    timeline.refuseIfCapturing("wait for an event");
    timeline.submit(FollowForeign.OPERATION, Operand.NONE, Operation.NOTHING, event.address());
  }

  /**
   * Waits for all the work queued so far.
   *
   * @param byUser whether the user asked for this wait, who has then seen that work
   */
  public static void drain(Timeline timeline, boolean byUser) {
    Positions positions = timeline.positions;
    Fences fences = timeline.fences;
    if (!timeline.isShared()
        && !positions.hasPendingWork()
        && !(byUser && positions.hasUnseenWork())) {
      return;
    }
    boolean virtual = Thread.currentThread().isVirtual();
    long position = virtual && timeline.isShared() ? timeline.mark() : positions.lastQueued();
    if (!fences.enterStream()) {
      // Another thread has closed or detached it meanwhile.
      if (!fences.hasEnded()) {
        await(timeline, position);
      }
      return;
    }
    long reached = 0;
    try {
      if (virtual) {
        awaitFence(timeline, position);
      } else if (timeline.isShared() || !timeline.hasReached(position)) {
        timeline.queue.synchronize();
      }
      reached = position;
    } catch (DeviceLostException e) {
      throw timeline.context.loss.record(e);
    } finally {
      synchronized (fences) {
        fences.exits++;
        fences.reach(reached, byUser);
      }
    }
  }

  /** Does what the user's {@link #drain} does, and tells whether the work ended in time. */
  public static boolean drain(Timeline timeline, Duration timeout) throws InterruptedException {
    long start = System.nanoTime();
    long limit = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    long position = timeline.mark();
    // One fence at a time, or a caller who polls would fill the queue with them.
    if (!await(timeline, Math.min(timeline.lastTimedWait, position), limit)) {
      return false;
    }
    timeline.fence(position);
    timeline.lastTimedWait = position;
    for (int poll = 0; poll < GRACE_POLLS && !isReached(timeline, position); poll++) {
      LockSupport.parkNanos(GRACE_NANOS >> (2 * (GRACE_POLLS - 1 - poll)));
    }
    if (!await(timeline, position, limit - (System.nanoTime() - start))) {
      return false;
    }
    synchronized (timeline.fences) {
      timeline.fences.reach(position, true);
    }
    return true;
  }

  /**
   * Notes that the user has seen a download and the work ahead of it finish, so that shared memory
   * returns to the host. Memory that was announced to native code stays, until a wait that is meant
   * as one.
   */
  public static void afterDownload(Timeline timeline) {
    Positions positions = timeline.positions;
    long position = positions.lastReached();
    if (positions.hasUnseenWork() && !positions.hasUnseenAnnouncement()) {
      synchronized (timeline.fences) {
        timeline.fences.reach(position, true);
      }
      timeline.context.afterWait();
    }
  }

  /** Asks the driver whether a position that has a fence is reached. Throws if it cannot be. */
  public static boolean isReached(Timeline timeline, long position) {
    if (!timeline.hasReached(position)) {
      timeline.refresh();
    }
    boolean reached = timeline.hasReached(position);
    timeline.checkReachable(position);
    return reached;
  }

  /** Waits for a position that has a fence, and tells whether it was reached in time. */
  public static boolean await(Timeline timeline, long position, long nanos)
      throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return isReached(timeline, position)
        || (nanos > 0 && CompletionWatcher.await(timeline.fences, position, nanos));
  }

  /**
   * Has the library's watcher call back with null once a position that has a fence is reached, or
   * with why it never will be. The callback must be quick, and is repeated if it throws.
   */
  public static void whenReached(
      Timeline timeline, long position, Consumer<@Nullable RuntimeException> callback) {
    var _ = CompletionWatcher.watch(timeline.fences, position, callback);
  }

  public static void await(Timeline timeline, long position) {
    Fences fences = timeline.fences;
    if (timeline.hasReached(position)) {
      return;
    }
    if (!fences.addWaiter()) {
      awaitAbandonedWork(timeline, position);
      return;
    }
    try {
      awaitFence(timeline, position);
    } finally {
      synchronized (fences) {
        fences.waiters--;
      }
    }
  }

  private static void awaitFence(Timeline timeline, long position) {
    Fences fences = timeline.fences;
    Fence fence = hold(timeline, position);
    if (fence == null) {
      return;
    }
    try {
      if (Thread.currentThread().isVirtual()) {
        if (!isDoneSoon(timeline, fence)) {
          CompletionWatcher.await(fences, fence.position);
        }
      } else if (timeline.queue.traits().canBlockOnEvents()) {
        fence.event.await();
      } else {
        poll(timeline, fence);
      }
      synchronized (fences) {
        fences.reach(fence.position, false);
      }
    } catch (DeviceLostException e) {
      throw timeline.context.loss.record(e);
    } finally {
      fences.drop(fence);
    }
  }

  /** Returns null if the position has been reached. */
  private static @Nullable Fence hold(Timeline timeline, long position) {
    timeline.fence(position);
    return timeline.hasReached(position) ? null : timeline.fences.hold(position);
  }

  private static boolean isDone(Timeline timeline, Fence fence) {
    timeline.checkReachable(fence.position);
    return !timeline.sharing.hidesFences() && timeline.fences.isDone(fence);
  }

  /** Polls between the turns of other virtual threads, since the watcher adds a timer's delay. */
  @SuppressWarnings("ThreadPriorityCheck") // A virtual thread does give up its carrier.
  private static boolean isDoneSoon(Timeline timeline, Fence fence) {
    for (long start = System.nanoTime(); !isDone(timeline, fence); Thread.yield()) {
      if (System.nanoTime() - start > YIELD_NANOS) {
        return false;
      }
    }
    return true;
  }

  private static void poll(Timeline timeline, Fence fence) {
    for (long start = System.nanoTime(); !isDone(timeline, fence); Thread.onSpinWait()) {
      if (System.nanoTime() - start > SPIN_NANOS) {
        Pauses.until(() -> isDone(timeline, fence));
        return;
      }
    }
  }

  /** A stream that closed during a capture could not be waited for, but its context can. */
  private static void awaitAbandonedWork(Timeline timeline, long position) {
    if (timeline.hasReached(position)) {
      return;
    }
    ContextState context = timeline.context;
    context.retain();
    try {
      context.run(() -> Daemons.runWaiting(context.backend::synchronize));
      synchronized (timeline.fences) {
        timeline.positions.finish(null);
      }
    } finally {
      context.release();
    }
  }

  /**
   * Waits, in a lost context, until the stream runs nothing. CUDA stops every stream at once, but
   * OpenCL's other queues go on, and may be writing to host memory.
   */
  static void awaitStop(Timeline timeline) {
    Fences fences = timeline.fences;
    if (fences.enterStream()) {
      try {
        Daemons.runWaiting(timeline.queue::synchronize);
      } catch (DeviceException e) {
        // The loss is known already.
      } finally {
        synchronized (fences) {
          fences.exits++;
        }
      }
    }
  }

  /** Orders a timeline's later work after a position of any, waiting here if the device cannot. */
  public static void follow(Timeline timeline, Timeline other, long position) {
    Fences fences = other.fences;
    if (other == timeline || other.hasReached(position)) {
      return;
    }
    if (!timeline.queue.canFollow(other.queue) || timeline.isCapturing() || !fences.addWaiter()) {
      await(other, position);
      return;
    }
    Fence fence = null;
    try {
      fence = hold(other, position);
      if (fence != null) {
        timeline.submit(new Follow(timeline, other), Operand.NONE, fence, 0);
        other.context.loss.check();
      }
    } finally {
      synchronized (fences) {
        fences.waiters--;
      }
      if (fence != null) {
        fences.drop(fence);
      }
    }
  }

  private static boolean isLost(Timeline timeline) {
    try {
      timeline.refresh();
      return false;
    } catch (DeviceLostException e) {
      return true;
    }
  }
}
