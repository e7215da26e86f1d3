package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Releases that wait for queued work. They run in passing, on threads that are closing, waiting or
 * growing the pool anyway, so closing never has to block and no thread has to watch.
 */
final class Disposals {
  private record Disposal(Backlog after, Runnable release) {}

  private final ConcurrentLinkedQueue<Disposal> waiting = new ConcurrentLinkedQueue<>();

  /** Releases that failed once. Only {@link #drain} tries them again. */
  private final Queue<Disposal> failed = new ConcurrentLinkedQueue<>();

  /** Queues a release. Safe under any lock. */
  void add(Backlog after, Runnable release) {
    waiting.add(new Disposal(after, release));
  }

  /** Queues a release and runs whichever are due, asking the driver how far it has come. */
  void dispose(Backlog after, Runnable release) {
    add(after, release);
    sweep(true);
  }

  /**
   * Runs the releases that are due. A failure is not the fault of the call in whose passing it
   * happens, so it is logged, not thrown.
   */
  void sweep(boolean askDriver) {
    if (waiting.isEmpty()) {
      return;
    }
    for (Disposal disposal : waiting) {
      if (isDue(disposal, askDriver) && waiting.remove(disposal)) {
        try {
          run(disposal);
        } catch (DeviceException e) {
          failed.add(disposal);
          Log.warn("A release failed; Device.trim() will try it again: " + e.getMessage());
        }
      }
    }
  }

  private static boolean isDue(Disposal disposal, boolean askDriver) {
    try {
      return askDriver ? disposal.after.poll() : disposal.after.isDone();
    } catch (DeviceException e) {
      // The stream's own next wait reports this; until then, assume that the work is running.
      return e instanceof DeviceLostException;
    }
  }

  /** Waits for and runs every release that can be waited for. */
  void drain() {
    for (Disposal disposal; (disposal = failed.poll()) != null; ) {
      run(disposal);
    }
    for (Disposal disposal : waiting) {
      if (awaitDue(disposal) && waiting.remove(disposal)) {
        try {
          run(disposal);
        } catch (DeviceException e) {
          failed.add(disposal);
          throw e;
        }
      }
    }
  }

  private static boolean awaitDue(Disposal disposal) {
    try {
      return disposal.after.awaitUnlessCapturing();
    } catch (DeviceLostException e) {
      return true;
    }
  }

  /** Drops what could only be released by waiting on a context that is no longer ours to use. */
  void forgetAbandoned() {
    waiting.removeIf(disposal -> disposal.after.isAbandoned());
  }

  private static void run(Disposal disposal) {
    try {
      Daemons.runBlocking(disposal.release);
    } catch (DeviceLostException e) {
      // Everything in a lost context is gone already.
    }
  }
}
