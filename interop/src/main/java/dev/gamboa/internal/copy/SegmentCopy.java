package dev.gamboa.internal.copy;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.CoreSharedBuffer;
import dev.gamboa.internal.order.Ordering;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.pool.Allocator;
import java.lang.foreign.MemorySegment;

/**
 * Copies between a segment and a buffer. A segment's arena is protected only while a downcall has
 * it, so such a copy either blocks in the driver or goes through staging memory.
 */
public final class SegmentCopy {
  private SegmentCopy() {}

  static void checkFits(long source, long destination) {
    if (source > destination) {
      throw new IndexOutOfBoundsException(
          "Cannot copy " + source + " bytes into " + destination + "; slice the source");
    }
  }

  static IllegalArgumentException overlap() {
    return new IllegalArgumentException("The source and destination of a copy overlap");
  }

  public static void upload(Allocator stream, MemorySegment source, CoreBuffer target) {
    target.checkWritable();
    checkFits(source.byteSize(), target.size);
    run(Direction.UPLOAD, stream, source, target, source.byteSize());
  }

  public static void download(Allocator stream, CoreBuffer source, MemorySegment target) {
    if (target.isReadOnly()) {
      throw new IllegalArgumentException("The destination segment is read-only");
    }
    checkFits(source.size, target.byteSize());
    source.checkOpen();
    run(Direction.DOWNLOAD, stream, target, source, source.size);
    Waits.afterDownload(stream.timeline);
  }

  private static void run(
      Direction direction, Allocator stream, MemorySegment host, CoreBuffer buffer, long bytes) {
    Timeline timeline = stream.timeline;
    timeline.checkOpen();
    if (host.isNative()) {
      checkAccessible(host, buffer, bytes);
    }
    timeline.refuseIfCapturing("copy to or from a MemorySegment");
    if (bytes == 0) {
      return;
    }
    boolean up = direction == Direction.UPLOAD;
    BlockingCopy inPlace = up ? BlockingCopy.WRITE : BlockingCopy.READ;
    if (!buffer.isPrivateTo(timeline) && SideStream.reaches(timeline, buffer)) {
      // The route depends on whether the stream is busy, which following another makes it.
      Ordering.prepare(timeline, inPlace, buffer, host, bytes);
    }
    Route route = Route.of(direction, timeline, host, buffer, bytes);
    switch (route) {
      case STAGED, BOUNCED -> StagedCopy.run(route, direction, stream, host, buffer, bytes);
      case IN_PLACE -> inPlace.run(timeline, host, buffer, bytes);
      case MAPPED ->
          (up ? BlockingCopy.WRITE_MAPPED : BlockingCopy.READ_MAPPED)
              .run(timeline, host, buffer, bytes);
      case ELSEWHERE -> {
        Waits.drain(timeline, false);
        try (SideStream remote = SideStream.beside(buffer)) {
          run(direction, remote.stream(), host, buffer, bytes);
        }
      }
    }
  }

  private static void checkAccessible(MemorySegment host, CoreBuffer buffer, long bytes) {
    if (!host.scope().isAlive()) {
      throw new IllegalStateException("The segment's arena is closed");
    }
    if (!host.isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException("The segment's arena is confined to another thread");
    }
    if (buffer instanceof CoreSharedBuffer shared
        && Math.abs(shared.segment().address() - host.address()) < bytes) {
      throw overlap();
    }
  }
}
