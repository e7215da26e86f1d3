package dev.gamboa.internal.backend.opencl;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;

/**
 * The event of a queue's latest command. After a command fails, {@code clFinish} and later commands
 * may well succeed: only the events from before the failure tell of it.
 */
final class LatestCommand {
  private final OpenClContext context;
  private final MemorySegment cell = Scratch.newCell();
  private final OpenClEvent event = new OpenClEvent();
  private final Runnable release = event::release;
  private volatile boolean held;

  LatestCommand(OpenClContext context) {
    this.context = context;
  }

  /** Returns the last argument of a call that queues a command. Needs the timeline's lock. */
  MemorySegment out() {
    return context.watchesCommands ? cell : MemorySegment.NULL;
  }

  /** Checks the status of such a call, and takes the event that it left. */
  void queued(int status, String call, MemorySegment out) {
    context.check(status, call);
    if (out.address() != 0) {
      replace(out);
    }
  }

  /** If the one before has not failed by now, the new one fails with it. */
  private synchronized void replace(MemorySegment out) {
    try {
      check();
    } catch (DeviceLostException e) {
      throw e;
    } catch (DeviceException e) {
      // The command is queued, so a caller who saw this would queue it twice.
    } finally {
      Undo.quietly(release);
      event.take(out);
      held = true;
    }
  }

  /** Throws if the command has failed. */
  void check() {
    if (held) {
      synchronized (this) {
        if (held && event.isDone()) {
          held = false;
          Undo.quietly(release);
        }
      }
    }
  }

  synchronized void release() {
    held = false;
    event.release();
  }
}
