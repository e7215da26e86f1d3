package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.backend.BackendStream;
import dev.gamboa.internal.backend.QuickLock;
import dev.gamboa.internal.core.Fences.Fence;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How far one stream has come. Operations take rising positions; a position is reached when all the
 * work up to it has completed.
 *
 * <p>It goes from open to closing, when new work is refused, to ended, when the driver's stream is
 * no longer touched. Positions can be asked about in every state.
 */
final class Timeline {
  private static final long END = Long.MAX_VALUE;
  private static final long VISITOR_PAUSE_NANOS = 100_000;
  private static final AtomicLongFieldUpdater<Timeline> COMPLETED =
      AtomicLongFieldUpdater.newUpdater(Timeline.class, "completed");

  /** Held across queueing an operation, which keeps what it names from being closed meanwhile. */
  final QuickLock lock = new QuickLock();

  /** The user set of a resource that only this stream has used, shared to save an allocation. */
  final Timeline[] alone = {this};

  final BackendStream queue;
  final Context context;
  private final Fences fences;

  private long submitted;
  private long lastKernel;

  /**
   * Whatever has used this stream takes a mark as it closes, so while this stands, all are open.
   */
  private long marks;

  /** Advanced under the lock, where a release store is enough. */
  private volatile long completed;

  /** The last point whose completion the user is entitled to know of. */
  private final AtomicLong announced = new AtomicLong();

  /** Threads that use the driver's stream or an event of it outside the lock. */
  private int visitors;

  /** Native code has the handle, so there may be work that has no position. */
  private volatile boolean exposed;

  private volatile boolean closing;
  private volatile boolean ended;

  /** It was closed during a capture, so no fence will tell of the positions not yet reached. */
  private volatile boolean unobservable;

  /** Positions past {@link #lostAfter} never completed, though nothing runs there any more. */
  private volatile @Nullable DeviceLostException loss;

  private long lostAfter;

  Timeline(Context context, BackendStream queue) {
    this.context = context;
    this.queue = queue;
    this.fences = new Fences(queue, context.disposals);
  }

  boolean isClosing() {
    return closing;
  }

  void checkOpen() {
    if (closing) {
      throw new IllegalStateException("The stream is closed");
    }
    context.checkNotLost();
  }

  /** Takes the position of an operation about to be queued. Needs the lock. */
  long begin() {
    checkOpen();
    return ++submitted;
  }

  /** Returns the position of the operation being queued. Needs the lock. */
  long position() {
    return submitted;
  }

  /** Does what {@link #begin} does, for an operation that may run for long. */
  long beginKernel() {
    lastKernel = begin();
    return lastKernel;
  }

  /** Notes that a blocking operation has returned. Needs the lock. */
  void reached(long position) {
    if (position > completed) {
      COMPLETED.lazySet(this, position);
    }
  }

  /** Throws if the timeline ended in failure, when reaching a position proves nothing. */
  void checkNotFailed() {
    DeviceLostException failure = loss;
    if (failure != null) {
      throw failure;
    }
  }

  /** Returns a position behind all the work queued so far, native code's too. Needs the lock. */
  long markLocked() {
    marks++;
    return exposed && !ended ? ++submitted : submitted;
  }

  /** Needs the lock. */
  long marks() {
    return marks;
  }

  long mark() {
    lock.lock();
    try {
      return markLocked();
    } finally {
      lock.unlock();
    }
  }

  boolean hasReached(long position) {
    return completed >= position;
  }

  boolean hasAnnounced(long position) {
    return announced.get() >= position;
  }

  /** Returns whether no position on this timeline can matter any more. */
  boolean isFinished() {
    return completed == END;
  }

  /** Returns the failure that kept a position of an ended timeline from being reached. */
  @Nullable DeviceLostException failureAt(long position) {
    DeviceLostException failure = loss;
    return failure != null && position > lostAfter ? failure : null;
  }

  /** Throws if a position never was reached, or there is no telling any more when it will be. */
  void checkReachable(long position) {
    DeviceLostException failure = failureAt(position);
    if (failure != null) {
      throw failure;
    }
    if (unobservable && !hasReached(position)) {
      throw new IllegalStateException(
          "The stream was closed during a capture, so the end of its work cannot be seen;"
              + " Device.trim() waits for it");
    }
  }

  /** Returns whether work is known to be outstanding. Without the lock this is only a hint. */
  boolean hasPendingWork() {
    return completed < submitted;
  }

  /** Returns whether a kernel may be running. Without the lock this is only a hint. */
  boolean hasPendingKernel() {
    return completed < lastKernel;
  }

  boolean isExposed() {
    return exposed;
  }

  void expose() {
    if (!exposed) {
      lock.lock();
      try {
        exposed = true;
      } finally {
        lock.unlock();
      }
    }
  }

  boolean isCapturing() {
    if (!exposed) {
      return false;
    }
    lock.lock();
    try {
      return !ended && queue.isCapturing();
    } catch (DeviceLostException e) {
      throw context.lose(e);
    } finally {
      lock.unlock();
    }
  }

  void refuseIfCapturing(String operation) {
    if (isCapturing()) {
      throw new IllegalStateException(
          "Cannot "
              + operation
              + " while the stream is being captured into a graph; only launch, fill and"
              + " buffer-to-buffer copy are allowed");
    }
  }

  /** Returns whether a fence can be had for an unreached position. */
  boolean canFence() {
    return !ended && !context.isLost() && !isCapturing();
  }

  /** Returns whether touching a fence, even one from before, would spoil a capture. */
  boolean hidesFences() {
    return !queue.keepsEventsDuringCapture() && isCapturing();
  }

  /** Records a fence behind the operation just queued. Needs the lock. */
  Fence fence(boolean requested) {
    retire();
    return fences.record(submitted, requested);
  }

  private Fence cover(long position) {
    Fence fence = fences.covering(position);
    if (fence != null && !hidesFences()) {
      return fence;
    }
    refuseIfCapturing("wait for earlier work");
    // Fences that only other streams wait for would otherwise pile up.
    retire();
    return fences.record(submitted, false);
  }

  private void retire() {
    if (fences.oldest() == null || hidesFences()) {
      return;
    }
    for (Fence fence; (fence = fences.oldest()) != null; fences.removeOldest()) {
      if (!hasReached(fence.position)) {
        if (!fence.event.isDone()) {
          return;
        }
        reached(fence.position);
      }
      if (fence.requested) {
        advance(announced, fence.position);
      }
    }
  }

  /** Notes which of the recorded fences have completed. */
  void refresh() {
    lock.lock();
    refreshAndUnlock();
  }

  void refreshUnlessBusy() {
    if (lock.tryLock()) {
      refreshAndUnlock();
    }
  }

  private void refreshAndUnlock() {
    try {
      context.checkNotLost();
      retire();
    } catch (DeviceLostException e) {
      throw context.lose(e);
    } finally {
      lock.unlock();
    }
  }

  /** Returns whether a position is reached, recording a fence if need be so that it can be. */
  boolean poll(long position) {
    if (!hasReached(position) && lock.tryLock()) {
      try {
        if (!hasReached(position) && canFence()) {
          cover(position);
          retire();
        }
      } catch (DeviceLostException e) {
        throw context.lose(e);
      } finally {
        lock.unlock();
      }
    }
    return hasReached(position);
  }

  /** Holds a fence at or after a position until {@link #leave}; null if none is needed or left. */
  @Nullable Fence visit(long position) {
    lock.lock();
    try {
      if (hasReached(position) || ended) {
        return null;
      }
      Fence fence = cover(position);
      fence.hold();
      visitors++;
      return fence;
    } catch (DeviceLostException e) {
      throw context.lose(e);
    } finally {
      lock.unlock();
    }
  }

  /** Ends a visit, in which the stream was seen to reach a position. */
  void leave(@Nullable Fence fence, long reached, boolean announce) {
    lock.lock();
    try {
      reached(reached);
      if (announce) {
        advance(announced, reached);
      }
      for (Fence old; (old = fences.oldest()) != null && hasReached(old.position); ) {
        if (old.requested) {
          advance(announced, old.position);
        }
        fences.removeOldest();
      }
      if (fence != null) {
        fences.drop(fence);
      }
      visitors--;
    } finally {
      lock.unlock();
    }
  }

  /** Gives up a fence that an event held for its time. */
  void drop(Fence fence) {
    lock.lock();
    try {
      fences.drop(fence);
    } finally {
      lock.unlock();
    }
  }

  void await(long position) {
    if (!hasReached(position)) {
      PositionWait.await(this, position);
    }
  }

  /** Notes that nothing runs here any more. */
  void finish() {
    lock.lock();
    try {
      advance(announced, END);
      reached(END);
    } finally {
      lock.unlock();
    }
  }

  private static void advance(AtomicLong mark, long position) {
    if (position > mark.getPlain()) {
      mark.setRelease(position);
    }
  }

  /**
   * Waits, in a lost context, until the stream runs nothing. CUDA stops every stream at once, but
   * OpenCL's other queues go on, and may be writing to host memory.
   */
  void awaitStop() {
    lock.lock();
    try {
      if (ended) {
        return;
      }
      visitors++;
    } finally {
      lock.unlock();
    }
    try {
      Daemons.runWaiting(queue::synchronize);
    } catch (DeviceException e) {
      // The loss is known already.
    } finally {
      leave(null, 0, false);
    }
  }

  boolean isAbandoned() {
    return ended && !isFinished();
  }

  /**
   * Waits for all the work queued so far.
   *
   * @param announce whether the user asked for this wait
   */
  void drain(boolean announce) {
    // Work that this thread can know of is visible without the lock.
    if (exposed || hasPendingWork() || context.shared.anyLent()) {
      drainSlowly(announce);
    }
  }

  private void drainSlowly(boolean announce) {
    long position;
    boolean parks = Thread.currentThread().isVirtual();
    lock.lock();
    try {
      if (ended) {
        return;
      }
      position = exposed ? ++submitted : submitted;
      if (hasReached(position)) {
        advance(announced, announce ? position : 0);
        return;
      }
      visitors++;
    } finally {
      lock.unlock();
    }
    long reached = 0;
    try {
      if (parks) {
        await(position);
      } else {
        queue.synchronize();
      }
      reached = position;
    } catch (DeviceLostException e) {
      throw context.lose(e);
    } finally {
      leave(null, reached, announce);
    }
  }

  /**
   * Refuses new work, waits for the old unless it is being captured, and lets go of the driver's
   * stream. If the wait fails and work may still run, this throws and can be called again.
   *
   * @return whether this call was the one that ended the timeline
   */
  boolean end() {
    // Under the lock, so that an operation is either refused or seen by the wait.
    lock.lock();
    closing = true;
    lock.unlock();
    boolean abandons = false;
    DeviceLostException failure = null;
    try {
      abandons = isCapturing();
      if (!abandons) {
        drain(true);
      } else if (queue.keepsEventsDuringCapture()) {
        refresh();
      } else {
        // Those who wait for a fence would stay as long as the capture, which may be the caller's.
        unobservable = true;
      }
    } catch (DeviceLostException e) {
      failure = context.lose(e);
      awaitStop();
    }
    lockWithoutVisitors();
    try {
      if (ended) {
        return false;
      }
      lostAfter = completed;
      loss = failure;
      if (!abandons || !hasPendingWork()) {
        finish();
      }
      ended = true;
      unobservable = true;
      fences.end();
      context.disposals.add(Backlog.NONE, queue::release);
      return true;
    } finally {
      lock.unlock();
    }
  }

  /** The stream has drained by now, so its visitors are about to leave. */
  private void lockWithoutVisitors() {
    boolean interrupted = false;
    for (lock.lock(); visitors > 0; lock.lock()) {
      lock.unlock();
      LockSupport.parkNanos(VISITOR_PAUSE_NANOS);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
