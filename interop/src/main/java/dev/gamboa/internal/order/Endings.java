package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.support.Debug;
import dev.gamboa.internal.support.Pauses;
import dev.gamboa.internal.support.Undo;
import org.jspecify.annotations.Nullable;

/** The two ways in which a timeline lets go of its stream: after a wait, or with none. */
public final class Endings {
  private Endings() {}

  /**
   * Refuses new work, waits for the old unless it is being captured, and lets go of the driver's
   * stream. If the wait fails and work may still run, this throws and can be called again.
   *
   * @param lastWork runs while work can still be queued
   * @param cleanUp runs once, after the end and while the context is still held
   * @param waits false to leave a last fence instead, which tells when the work is over
   */
  public static void close(Timeline timeline, Runnable lastWork, Runnable cleanUp, boolean waits) {
    if (!refuseWork(timeline, lastWork)) {
      return;
    }
    // A stream whose thread has ended cannot be waited for, but all its work has fences.
    boolean orphaned = !timeline.sharing.isOfThisThread();
    if (((!waits || orphaned) && timeline.queue.canDetach() && fenceLast(timeline)) || orphaned) {
      detach(timeline, cleanUp);
    } else {
      awaitAndEnd(timeline, cleanUp);
    }
  }

  private static void awaitAndEnd(Timeline timeline, Runnable cleanUp) {
    boolean captured = false;
    DeviceLostException failure = null;
    try {
      captured = timeline.isCapturing();
      if (!captured) {
        // Native code's work needs a position too, or its fault would go unreported below.
        var _ = timeline.mark();
        Waits.drain(timeline, true);
      } else if (timeline.sharing.hidesFences()) {
        // Those who wait for a fence would stay as long as the capture, which may be the caller's.
        timeline.positions.stopObserving();
      } else {
        timeline.refresh();
      }
    } catch (DeviceLostException e) {
      failure = e;
      Waits.awaitStop(timeline);
    }
    if (timeline.fences.leaveStream()) {
      end(timeline, failure != null || !captured || !timeline.hasPendingWork(), failure);
      try {
        forget(timeline, cleanUp);
        timeline.context.afterWait();
      } finally {
        timeline.context.release();
      }
      timeline.positions.checkNotLostBefore(timeline.lastQueued());
    }
  }

  /** Closes a timeline that the user cannot close again, as a failed close needs. */
  public static void closeTemporary(Timeline timeline, Runnable cleanUp) {
    Runnable close = () -> close(timeline, () -> {}, cleanUp, true);
    Undo.ifFails(close, () -> timeline.context.disposals.retryLater(close));
  }

  private static void detach(Timeline timeline, Runnable cleanUp) {
    if (timeline.fences.leaveStream()) {
      try {
        forget(timeline, cleanUp);
      } finally {
        endLater(timeline);
      }
    }
  }

  /** Returns false if the stream has been let go already. */
  private static boolean refuseWork(Timeline timeline, Runnable lastWork) {
    if (timeline.fences.hasLeftStream()) {
      return false;
    }
    Thread owner = timeline.sharing.owner;
    if (owner != null && owner.isAlive()) {
      timeline.sharing.checkThread();
    }
    timeline.calls.end();
    lastWork.run();
    Pauses.until(
        () -> {
          // Under the lock, so that an operation is either refused or seen by what follows.
          synchronized (timeline.lock) {
            timeline.closing = true;
            return !timeline.trail.isTransferring();
          }
        });
    return true;
  }

  /** Returns false if there can be no fence, in which case closing has nothing to wait for. */
  private static boolean fenceLast(Timeline timeline) {
    long last;
    synchronized (timeline.lock) {
      last =
          timeline.hasAnnouncedWork && !timeline.sealed ? timeline.mark() : timeline.lastQueued();
      timeline.sealed = true;
    }
    try {
      timeline.context.loss.check();
      if (timeline.sharing.isOfThisThread() && !timeline.fences.marks(last)) {
        timeline.fence(last);
      }
      return !timeline.sharing.hidesFences();
    } catch (IllegalStateException | DeviceLostException capturedOrLost) {
      return false;
    }
  }

  private static void forget(Timeline timeline, Runnable cleanUp) {
    Debug.closed(timeline);
    timeline.context.remove(timeline);
    cleanUp.run();
  }

  private static void endLater(Timeline timeline) {
    ContextState context = timeline.context;
    long last = timeline.lastQueued();
    if (context.hasOneReference() && context.backend.canBeDestroyed()) {
      leaveNothing(timeline);
      return;
    }
    context.disposals.sweep(false);
    Detached.add(timeline, () -> endDetached(timeline));
    if (context.releaseUnlessLast()) {
      return;
    }
    // The last reference to a foreign context takes all else with it, which waits for the work.
    if (timeline.hasReached(last)) {
      context.release();
    } else {
      Waits.whenReached(timeline, last, _ -> Thread.startVirtualThread(context::release));
    }
  }

  /**
   * The owner may destroy its context next, so nothing can be left for later. This waits only if
   * the work uses something of ours, or has an event.
   */
  private static void leaveNothing(Timeline timeline) {
    ContextState context = timeline.context;
    try {
      context.giveBack();
      if (timeline.fences.hasAnyForUser()) {
        var _ = Backlog.of(timeline, timeline.lastQueued()).awaitOver();
      }
    } finally {
      endDetached(timeline);
      context.release();
    }
  }

  private static void endDetached(Timeline timeline) {
    end(timeline, true, timeline.hasPendingWork() ? timeline.context.loss.cause() : null);
  }

  /** The work is over by now, or cannot be seen, so its waiters are about to leave. */
  private static void end(Timeline timeline, boolean over, @Nullable DeviceLostException failure) {
    Fences fences = timeline.fences;
    Pauses.until(
        () -> {
          synchronized (fences) {
            if (fences.waiters > 0) {
              return false;
            }
            if (over) {
              timeline.positions.finish(failure);
            }
            timeline.positions.stopObserving();
            fences.end();
            return true;
          }
        });
    timeline.context.forgetWork(timeline);
    timeline.context.disposals.add(timeline.queue::release);
  }
}
