package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.core.StagingPool.Slot;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Copies between a plain segment and a buffer through pinned memory, a piece at a time, so that the
 * CPU's copy of one piece overlaps the transfer of another.
 */
final class StagedCopy {
  private StagedCopy() {}

  static void run(
      boolean upload, CoreStream stream, MemorySegment host, CoreBuffer buffer, long bytes) {
    stream.context.retain();
    try {
      if (upload) {
        upload(stream, host, buffer, bytes);
      } else {
        download(stream, buffer, host, bytes);
      }
    } finally {
      stream.context.disposals.sweep(false);
      stream.context.release();
    }
  }

  private static void upload(CoreStream stream, MemorySegment source, CoreBuffer target, long end) {
    for (long at = 0; at < end; at += StagingPool.LARGEST_SLOT) {
      long bytes = Math.min(StagingPool.LARGEST_SLOT, end - at);
      Slot slot = stream.context.staging.take(stream.timeline, bytes);
      try {
        Transfers.copyOnHost(source, at, slot.memory.host(), 0, bytes, end);
        queue(true, stream, slot, target, at, bytes);
      } finally {
        slot.giveBack();
      }
    }
  }

  private static void download(
      CoreStream stream, CoreBuffer source, MemorySegment target, long end) {
    Slot current = null;
    Slot next = null;
    try {
      next = request(stream, source, 0, end);
      for (long at = 0; next != null; at += StagingPool.LARGEST_SLOT) {
        current = next;
        next = null;
        if (at + StagingPool.LARGEST_SLOT < end) {
          next = request(stream, source, at + StagingPool.LARGEST_SLOT, end);
        }
        current.awaitIdle();
        stream.timeline.checkNotFailed();
        long bytes = Math.min(StagingPool.LARGEST_SLOT, end - at);
        Transfers.copyOnHost(current.memory.host(), 0, target, at, bytes, end);
        current.giveBack();
        current = null;
      }
    } finally {
      if (current != null) {
        current.giveBack();
      }
      if (next != null) {
        next.giveBack();
      }
    }
  }

  private static Slot request(CoreStream stream, CoreBuffer source, long at, long end) {
    long bytes = Math.min(StagingPool.LARGEST_SLOT, end - at);
    Slot slot = stream.context.staging.take(stream.timeline, bytes);
    try {
      queue(false, stream, slot, source, at, bytes);
      return slot;
    } catch (RuntimeException e) {
      slot.giveBack();
      throw e;
    }
  }

  private static void queue(
      boolean upload, CoreStream stream, Slot slot, CoreBuffer buffer, long at, long bytes) {
    if (stream.mustWait(stream.timeline.queue.waitToCopy(slot.memory, buffer.memory))) {
      WaitingOperation.run(
          stream, List.of(buffer), on -> issue(upload, on, slot, buffer, at, bytes));
      return;
    }
    Timeline timeline = stream.timeline;
    timeline.lock.lock();
    try {
      buffer.enlist(stream, timeline.begin());
      issue(upload, timeline, slot, buffer, at, bytes);
    } catch (DeviceLostException e) {
      throw stream.context.lose(e);
    } finally {
      timeline.lock.unlock();
    }
  }

  private static void issue(
      boolean upload, Timeline timeline, Slot slot, CoreBuffer buffer, long at, long bytes) {
    slot.usedUntil(timeline, timeline.position());
    if (upload) {
      timeline.queue.upload(slot.memory, buffer.memory, buffer.offset + at, bytes);
    } else {
      timeline.queue.download(buffer.memory, buffer.offset + at, slot.memory, bytes);
    }
    timeline.fence(false);
  }
}
