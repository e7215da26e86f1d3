package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.backend.Segments;
import dev.gamboa.internal.core.StagingPool.Slot;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Copies between a plain segment and a buffer through pinned memory, a piece at a time, so that the
 * CPU's copy of one piece overlaps the transfer of another.
 */
final class StagedCopy {
  /** One core copies slower than the bus; four outrun it. */
  private static final int STRIPES = Math.min(4, Runtime.getRuntime().availableProcessors());

  /** Below this, waking other threads costs more than they save. */
  private static final long PARALLEL_BYTES = 16 << 20;

  private StagedCopy() {}

  private static final class Helpers {
    static final Executor POOL = Daemons.pool("gamboa-copy-", STRIPES);
  }

  /** Copies the bytes from {@code start} up to {@code end}, the same range on both sides. */
  static void run(
      boolean upload,
      CoreStream stream,
      MemorySegment host,
      CoreBuffer buffer,
      long start,
      long end) {
    stream.context.retain();
    try {
      if (end - start < PARALLEL_BYTES || STRIPES == 1) {
        stripe(upload, stream, host, buffer, start, end);
      } else {
        inParallel(upload, stream, host, buffer, start, end);
      }
    } finally {
      stream.context.release();
    }
  }

  private static void inParallel(
      boolean upload,
      CoreStream stream,
      MemorySegment host,
      CoreBuffer buffer,
      long start,
      long end) {
    // A confined arena cannot close while its owner is in here, so helpers may go round its check.
    boolean confined = !host.isAccessibleBy(Thread.ofVirtual().unstarted(() -> {}));
    MemorySegment shared = confined ? Segments.at(host.address(), host.byteSize()) : host;
    long length = SizeClasses.roundUp(Math.ceilDiv(end - start, STRIPES), StagingPool.LARGEST_SLOT);
    List<FutureTask<Void>> tasks = new ArrayList<>();
    for (long at = start; at < end; at += length) {
      long from = at;
      long to = Math.min(end, at + length);
      tasks.add(new FutureTask<>(() -> stripe(upload, stream, shared, buffer, from, to), null));
    }
    tasks.subList(1, tasks.size()).forEach(Helpers.POOL::execute);
    // The helpers may all be waiting on other streams, so take whatever none has started.
    tasks.forEach(FutureTask::run);
    Throwable failure = null;
    for (FutureTask<Void> task : tasks) {
      Throwable thrown = Daemons.outcomeOf(task);
      failure = failure == null ? thrown : failure;
    }
    if (failure != null) {
      throw ExceptionUtils.asRuntimeException(failure);
    }
  }

  private static void stripe(
      boolean upload,
      CoreStream stream,
      MemorySegment host,
      CoreBuffer buffer,
      long start,
      long end) {
    if (upload) {
      upload(stream, host, buffer, start, end);
    } else {
      download(stream, buffer, host, start, end);
    }
  }

  private static void upload(
      CoreStream stream, MemorySegment source, CoreBuffer target, long start, long end) {
    for (long at = start; at < end; at += StagingPool.LARGEST_SLOT) {
      long bytes = Math.min(StagingPool.LARGEST_SLOT, end - at);
      Slot slot = stream.context.staging.take(stream.timeline, bytes);
      try {
        Segments.copy(source, at, slot.memory.host(), 0, bytes);
        queue(true, stream, slot, target, at, bytes);
      } finally {
        slot.giveBack();
      }
    }
  }

  private static void download(
      CoreStream stream, CoreBuffer source, MemorySegment target, long start, long end) {
    Slot current = null;
    Slot next = null;
    try {
      next = request(stream, source, start, end);
      for (long at = start; next != null; at += StagingPool.LARGEST_SLOT) {
        current = next;
        next = null;
        if (at + StagingPool.LARGEST_SLOT < end) {
          next = request(stream, source, at + StagingPool.LARGEST_SLOT, end);
        }
        current.awaitIdle();
        stream.timeline.checkNotFailed();
        long bytes = Math.min(StagingPool.LARGEST_SLOT, end - at);
        Segments.copy(current.memory.host(), 0, target, at, bytes);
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
    Timeline timeline = stream.timeline;
    timeline.lock.lock();
    try {
      long position = timeline.begin();
      buffer.enlist(stream, position);
      slot.usedUntil(timeline, position);
      if (upload) {
        timeline.queue.upload(slot.memory, buffer.memory, buffer.offset + at, bytes);
      } else {
        timeline.queue.download(buffer.memory, buffer.offset + at, slot.memory, bytes);
      }
      timeline.fence(false);
    } catch (DeviceLostException e) {
      throw stream.context.lose(e);
    } finally {
      timeline.lock.unlock();
    }
  }
}
