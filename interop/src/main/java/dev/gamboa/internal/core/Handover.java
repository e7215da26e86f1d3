package dev.gamboa.internal.core;

import dev.gamboa.internal.backend.BackendMemory;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Whose turn it is to use one shared allocation, where the runtime needs telling: OpenCL's unmap
 * and map.
 */
final class Handover {
  private final SharedMemory registry;
  private final BackendMemory memory;
  private final Runnable map;
  private final ReentrantLock lock = new ReentrantLock();

  /** The streams that have used it since the host last had it, and the last position on each. */
  private Timeline[] users = new Timeline[1];

  private long[] positions = new long[1];
  private int count;
  private boolean closed;

  Handover(SharedMemory registry, BackendMemory memory) {
    this.registry = registry;
    this.memory = memory;
    this.map = memory::returnToHost;
  }

  /** Readies the memory for the operation at a position. Needs that timeline's lock. */
  void passTo(Timeline timeline, long position) {
    lock.lock();
    try {
      int index = 0;
      while (index < count && users[index] != timeline) {
        index++;
      }
      if (index == count) {
        join(timeline);
      }
      positions[index] = position;
    } finally {
      lock.unlock();
    }
  }

  private void join(Timeline timeline) {
    if (count == 0) {
      timeline.queue.takeFromHost(memory);
      registry.lend(this);
    } else {
      timeline.queue.followHandover(memory);
    }
    if (count == users.length) {
      users = Arrays.copyOf(users, 2 * count);
      positions = Arrays.copyOf(positions, 2 * count);
    }
    users[count++] = timeline;
  }

  /** Gives the memory back to the host if the user can know that every stream is done with it. */
  void returnIfDue() {
    // A wait on one stream may have been ordered after events of the others.
    Timeline asked = null;
    for (Timeline user; (user = returnOrFindUser()) != null && user != asked; asked = user) {
      user.refresh();
    }
  }

  /** Returns a stream that is not known to be done; if there is none, the host has the memory. */
  private @Nullable Timeline returnOrFindUser() {
    lock.lock();
    try {
      for (int i = 0; i < count; i++) {
        if (!users[i].hasAnnounced(positions[i])) {
          return users[i];
        }
      }
      if (!closed && count > 0) {
        returnToHost();
      }
      return null;
    } finally {
      lock.unlock();
    }
  }

  private void returnToHost() {
    Daemons.runBlocking(map);
    Arrays.fill(users, null);
    count = 0;
    registry.takeBack(this);
  }

  /**
   * Ends the taking of turns.
   *
   * @param keepContents whether the host needs the device's last writes, which must be complete
   */
  void close(boolean keepContents) {
    lock.lock();
    try {
      if (keepContents && count > 0) {
        returnToHost();
      }
      closed = true;
      registry.takeBack(this);
    } finally {
      lock.unlock();
    }
  }
}
