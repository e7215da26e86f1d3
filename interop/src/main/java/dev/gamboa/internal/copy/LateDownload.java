package dev.gamboa.internal.copy;

import static dev.gamboa.internal.pool.StagingPool.LARGEST_SLOT;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.PooledBuffer;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.pool.Allocator;
import dev.gamboa.internal.pool.StagingPool.Slot;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.support.Segments;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A download that nobody waits for. Its bytes stay in staging memory until they have all come. */
public final class LateDownload {
  private record Part(Slot slot, long offset, long bytes) {}

  private final Timeline timeline;
  private final MemorySegment target;
  private final List<Part> parts = new ArrayList<>();
  private final CompletableFuture<Void> future = new CompletableFuture<>();
  private long position;

  private LateDownload(Timeline timeline, MemorySegment target) {
    this.timeline = timeline;
    this.target = target;
  }

  /**
   * Queues one.
   *
   * @param target any thread may write it, until the future is done
   */
  public static CompletableFuture<Void> start(
      Allocator stream, CoreBuffer source, MemorySegment target) {
    Timeline timeline = stream.timeline;
    timeline.checkOpen();
    source.checkOpen();
    SegmentCopy.checkFits(source.size, target.byteSize());
    timeline.refuseIfCapturing("download");
    if (!SideStream.reaches(timeline, source)) {
      timeline.context.checkOwns("buffer", source.context());
    }
    if (source.memory.place() != BackendMemory.Place.DEVICE) {
      // CUDA and HIP would wait inside a copy from host memory to host memory.
      try (CoreBuffer onDevice = PooledBuffer.allocate(stream, source.size)) {
        BufferCopy.run(stream, source, onDevice);
        return start(stream, onDevice, target);
      }
    }
    LateDownload download = new LateDownload(timeline, target);
    timeline.context.retain();
    Undo.ifFails(() -> download.queue(stream, source), download::release);
    return download.future;
  }

  private void queue(Allocator stream, CoreBuffer source) {
    for (long at = 0; at < source.size; at += LARGEST_SLOT) {
      Slot slot = stream.staging.take(Math.min(LARGEST_SLOT, source.size - at), false);
      try {
        slot.keepForReading();
        parts.add(new Part(slot, slot.offset(), slot.bytes()));
        StagedCopy.DOWN.submit(stream, source, slot, at);
        position = slot.position();
      } finally {
        stream.staging.giveBack(slot);
      }
    }
    if (source.size <= LARGEST_SLOT && Waits.isReached(timeline, position)) {
      finish(null);
    } else {
      // A thread each, so that one blocking dependent action delays no other future.
      Waits.whenReached(
          timeline, position, failure -> Thread.startVirtualThread(() -> finish(failure)));
    }
  }

  private void finish(@Nullable Throwable failure) {
    try {
      try {
        for (int i = 0; i < parts.size() && failure == null && !future.isDone(); i++) {
          Part part = parts.get(i);
          Segments.copy(part.slot.memory.host(), part.offset, target, i * LARGEST_SLOT, part.bytes);
        }
        if (failure == null) {
          Waits.afterDownload(timeline);
        }
      } finally {
        release();
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    var _ = failure == null ? future.complete(null) : future.completeExceptionally(failure);
  }

  private void release() {
    parts.forEach(part -> part.slot.doneReading());
    timeline.context.disposals.sweep(false);
    timeline.context.release();
  }
}
