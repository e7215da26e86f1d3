package dev.gamboa.internal.buffer;

import static java.util.Objects.requireNonNull;

import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.support.Daemons;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whose turn it is to use one shared allocation, where the runtime needs telling: OpenCL's unmap
 * and map.
 */
final class Handover {
  private final LentMemory lent;
  private final BackendMemory memory;
  private final Runnable map;

  /** One for each timeline that the host is waiting for, and spares. */
  private final List<LentMemory.Use> uses = new ArrayList<>();

  private int users;

  /** Native calls in progress, during which no wait gives the host its turn. */
  private int calls;

  /** Native code may queue work on it until the user has waited for each of its streams. */
  private boolean announced;

  private volatile boolean onDevice;

  Handover(ContextState context, LentMemory lent, BackendMemory.Mapped memory) {
    this.lent = lent;
    this.memory = memory;
    Runnable returnToHost = memory::returnToHost;
    this.map = () -> context.run(returnToHost);
  }

  /** Readies the memory for the operation at a position. Needs that timeline's lock. */
  synchronized void passTo(Timeline timeline, long position) {
    LentMemory.Use use = find(timeline);
    if (use == null) {
      var queue = (BackendStream.Mapping) timeline.queue;
      if (users == 0) {
        queue.takeFromHost(memory);
      } else {
        queue.followHandover(memory);
      }
      onDevice = true;
      timeline.context.noteChores();
      if (users++ == uses.size()) {
        uses.add(new LentMemory.Use(this));
      }
      use = requireNonNull(find(null));
    }
    lent.moveToEnd(use, timeline, position);
    timeline.awaitSeen(position);
  }

  private LentMemory.@Nullable Use find(@Nullable Timeline timeline) {
    for (int i = 0; i < uses.size(); i++) {
      if (uses.get(i).isOn(timeline)) {
        return uses.get(i);
      }
    }
    return null;
  }

  /** Ends a use if the user has seen it finish. After the last, the host has the memory. */
  synchronized void end(LentMemory.Use use) {
    if (use.isSeen()) {
      endThoseBefore(use);
      if (users == 1 && calls == 0) {
        returnToHost();
      }
      users--;
      lent.remove(use);
    }
  }

  /** A wait for one stream is also one for the work that it was ordered after. */
  private void endThoseBefore(LentMemory.Use seen) {
    for (int i = 0; i < uses.size() && users > 1 && !announced; i++) {
      LentMemory.Use other = uses.get(i);
      if (other != seen && other.isOver()) {
        users--;
        lent.remove(other);
      }
    }
  }

  synchronized void announce() {
    announced = true;
  }

  /**
   * Ends the taking of turns, and returns whether the memory is left with the device.
   *
   * @param keepContents whether the host needs the device's last writes, which must be complete
   */
  synchronized boolean close(boolean keepContents) {
    if (keepContents) {
      returnToHost();
    }
    users = 0;
    uses.forEach(lent::remove);
    return onDevice;
  }

  boolean isWithHost() {
    return !onDevice;
  }

  synchronized void beginCall() {
    calls++;
  }

  synchronized void endCall(boolean open) {
    if (--calls == 0 && users == 0 && open) {
      returnToHost();
    }
  }

  private void returnToHost() {
    if (onDevice) {
      Daemons.runBlocking(map);
      onDevice = false;
      announced = false;
    }
  }
}
