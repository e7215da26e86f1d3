package dev.gamboa.internal.pool;

import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.ContextState;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Closed memory that was exported. A consumer may give a tensor back while its own work on it is
 * still queued, on a stream that nobody has told of, so only a wait for the whole context makes the
 * memory safe. That wait spoils any capture, so it is made seldom, and on the thread that frees.
 */
public final class Quarantine {
  private static final long LIMIT_BYTES = 64 << 20;

  /** What any entry counts as, so that small ones do not pile up. */
  private static final long LEAST_BYTES = 64 << 10;

  private final ContextState context;
  private Queue<Runnable> releases = new ArrayDeque<>();
  private long bytes;

  Quarantine(ContextState context) {
    this.context = context;
  }

  /**
   * Keeps some memory back.
   *
   * @param release must not wait, nor drop a reference to the context
   */
  public void add(long byteSize, Runnable release) {
    boolean full;
    synchronized (this) {
      releases.add(release);
      bytes += Math.max(byteSize, LEAST_BYTES);
      full = bytes >= LIMIT_BYTES;
    }
    if (full) {
      flush();
      context.disposals.sweep(false);
    }
  }

  /** Queues the wait and the releases. */
  void flush() {
    Queue<Runnable> due = isEmpty() || context.isCapturing() ? new ArrayDeque<>() : takeAll();
    if (!due.isEmpty()) {
      context.disposals.addFree(
          Backlog.NONE,
          () -> {
            // A capture may have begun while this waited for the thread.
            if (context.isCapturing()) {
              putBack(due);
              return;
            }
            context.backend.synchronize();
            while (!due.isEmpty()) {
              due.remove().run();
            }
          });
    }
  }

  private synchronized void putBack(Queue<Runnable> due) {
    releases.addAll(due);
    bytes = LIMIT_BYTES;
  }

  private synchronized boolean isEmpty() {
    return releases.isEmpty();
  }

  private synchronized Queue<Runnable> takeAll() {
    Queue<Runnable> all = releases;
    releases = new ArrayDeque<>();
    bytes = 0;
    return all;
  }
}
