package dev.gamboa.internal.core;

import static java.util.Objects.requireNonNull;

import dev.gamboa.internal.backend.BackendEvent;
import dev.gamboa.internal.backend.BackendStream;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The driver events that mark positions on one timeline, oldest first. Events are reused, so a
 * fence costs no allocation. Guarded by the timeline's lock.
 */
final class Fences {
  /** Covers a full ring of staged copies; a burst beyond it gives its events back. */
  private static final int MAX_SPARES = 96;

  static final class Fence {
    final BackendEvent event;
    long position;

    /** The user asked for it, so its completion may return shared memory to the host. */
    boolean requested;

    private int holders;
    private @Nullable Fence next;

    private Fence(BackendEvent event) {
      this.event = event;
    }

    void hold() {
      holders++;
    }
  }

  private final BackendStream queue;
  private final Disposals disposals;
  private final ArrayDeque<Fence> spares = new ArrayDeque<>();
  private @Nullable Fence oldest;
  private @Nullable Fence newest;
  private boolean ended;

  Fences(BackendStream queue, Disposals disposals) {
    this.queue = queue;
    this.disposals = disposals;
  }

  Fence record(long position, boolean requested) {
    if (spares.isEmpty()) {
      spares.push(new Fence(queue.newEvent()));
    }
    queue.record(spares.element().event);
    Fence fence = spares.pop();
    fence.position = position;
    fence.requested = requested;
    fence.hold();
    if (newest == null) {
      oldest = fence;
    } else {
      newest.next = fence;
    }
    newest = fence;
    return fence;
  }

  @Nullable Fence oldest() {
    return oldest;
  }

  /** Returns the earliest fence at or after a position. */
  @Nullable Fence covering(long position) {
    if (newest == null || newest.position < position) {
      return null;
    }
    Fence fence = newest.position == position ? newest : oldest;
    while (fence != null && fence.position < position) {
      fence = fence.next;
    }
    return fence;
  }

  void removeOldest() {
    Fence fence = requireNonNull(oldest);
    oldest = fence.next;
    fence.next = null;
    if (oldest == null) {
      newest = null;
    }
    drop(fence);
  }

  void drop(Fence fence) {
    if (--fence.holders > 0) {
      return;
    }
    if (ended || spares.size() >= MAX_SPARES) {
      disposals.add(Backlog.NONE, fence.event::release);
    } else {
      spares.push(fence);
    }
  }

  /** Gives up every event that nobody else holds. */
  void end() {
    ended = true;
    while (oldest != null) {
      removeOldest();
    }
    while (!spares.isEmpty()) {
      disposals.add(Backlog.NONE, spares.pop().event::release);
    }
  }
}
