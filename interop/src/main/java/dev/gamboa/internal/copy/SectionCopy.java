package dev.gamboa.internal.copy;

import dev.gamboa.device.ArraySection;
import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.PooledBuffer;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.pool.Allocator;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;
import dev.gamboa.internal.spi.Rows;
import dev.gamboa.internal.support.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.apache.commons.lang3.Validate;

/**
 * Rectangular copies. The device does the striding; a section of a segment is packed on the host
 * and crosses the bus as one piece.
 */
public final class SectionCopy {
  /** How much of a segment's section is packed at a time. */
  private static final long BATCH_BYTES = 4 << 20;

  private SectionCopy() {}

  /** A section in bytes, always in three dimensions. */
  private record Box(
      long offset, long rowPitch, long planePitch, long width, long rows, long planes) {
    static Box of(ArraySection section, long available) {
      long[] pitches = {section.elementBytes(), 0, 0, 0};
      long[] lengths = {1, 1, 1};
      long offset = 0;
      for (int i = 0; i < 3; i++) {
        int dimension = section.dimensions() - 1 - i;
        pitches[i + 1] = pitches[i] * (dimension < 0 ? 1 : section.arrayLength(dimension));
        if (dimension >= 0) {
          offset += pitches[i] * section.start(dimension);
          lengths[i] = section.length(dimension);
        }
      }
      if (pitches[3] > available) {
        throw new IndexOutOfBoundsException(
            "The array of "
                + section
                + " takes "
                + pitches[3]
                + " bytes, and there are "
                + available);
      }
      return new Box(
          offset, pitches[1], pitches[2], lengths[0] * pitches[0], lengths[1], lengths[2]);
    }

    long bytes() {
      return width * rows * planes;
    }

    long at(long plane, long row) {
      return offset + plane * planePitch + row * rowPitch;
    }

    long end() {
      return at(planes - 1, rows - 1) + width;
    }

    Box packed() {
      return new Box(0, width, width * rows, width, rows, planes);
    }

    Box batch(long plane, long row, long most) {
      return new Box(at(plane, row), rowPitch, planePitch, width, Math.min(most, rows - row), 1);
    }

    Box matching(Box other) {
      if (width != other.width || rows != other.rows || planes != other.planes) {
        throw new IllegalArgumentException(
            "The sections differ: %s x %s x %s bytes against %s x %s x %s"
                .formatted(other.planes, other.rows, other.width, planes, rows, width));
      }
      return this;
    }
  }

  /** Copies a box between two buffers of the stream's context. */
  private record Strided(Box read, Box written) implements Operation<CoreBuffer, CoreBuffer> {
    @Override
    public HostWait hostWait(BackendStream queue, CoreBuffer source, CoreBuffer target) {
      return queue.waitToCopy(source.memory, target.memory);
    }

    @Override
    public void touch(Footprint footprint, CoreBuffer source, CoreBuffer target, long value) {
      source.touch(footprint, read.offset, read.end() - read.offset, false);
      target.touch(footprint, written.offset, written.end() - written.offset, true);
    }

    @Override
    public void issue(BackendStream queue, CoreBuffer source, CoreBuffer target, long value) {
      for (long plane = 0; plane < read.planes; plane++) {
        Rows from = new Rows(source.memory, source.offset + read.at(plane, 0), read.rowPitch);
        Rows to = new Rows(target.memory, target.offset + written.at(plane, 0), written.rowPitch);
        queuePlane(queue, from, to, read.width, read.rows);
      }
    }
  }

  /** Returns the size of a section. */
  public static long bytesOf(ArraySection section) {
    return Box.of(section, Long.MAX_VALUE).bytes();
  }

  public static void betweenBuffers(
      Allocator stream, CoreBuffer source, ArraySection from, CoreBuffer target, ArraySection to) {
    stream.timeline.checkOpen();
    source.checkOpen();
    target.checkWritable();
    Box read = Box.of(from, source.size);
    Box written = Box.of(to, target.size).matching(read);
    if (read.bytes() == 0) {
      return;
    }
    if (source.pools == stream.pools
        && target.pools == stream.pools
        && !mayClash(source, read, target, written)) {
      stream.timeline.submit(new Strided(read, written), source, target, 0);
      return;
    }
    try (CoreBuffer packed = PooledBuffer.allocate(stream, read.bytes())) {
      gather(stream, source, read, packed);
      scatter(stream, packed, target, written);
    }
  }

  /** OpenCL restricts copies within one object even where the bytes do not overlap. */
  private static boolean mayClash(CoreBuffer source, Box read, CoreBuffer target, Box written) {
    if (!source.context().traits.pointers()) {
      return source.addressSpace().equals(target.addressSpace());
    }
    long shift = source.start() - target.start();
    return shift + read.offset < written.end() && written.offset < shift + read.end();
  }

  public static void withSegment(
      Direction direction,
      Allocator stream,
      MemorySegment host,
      ArraySection inHost,
      CoreBuffer buffer,
      ArraySection inBuffer) {
    stream.timeline.checkOpen();
    stream.timeline.refuseIfCapturing("copy to or from a MemorySegment");
    if (direction == Direction.UPLOAD) {
      buffer.checkWritable();
    } else {
      buffer.checkOpen();
      Validate.isTrue(!host.isReadOnly(), "The destination segment is read-only");
    }
    Box near = Box.of(inHost, host.byteSize());
    Box far = Box.of(inBuffer, buffer.size).matching(near);
    if (near.bytes() == 0) {
      return;
    }
    long batchRows = Math.clamp(BATCH_BYTES / near.width, 1, near.rows);
    try (Arena arena = Arena.ofConfined();
        CoreBuffer packed = PooledBuffer.allocate(stream, near.bytes())) {
      MemorySegment bounce = arena.allocate(batchRows * near.width);
      if (direction == Direction.DOWNLOAD) {
        gather(stream, buffer, far, packed);
      }
      for (long plane = 0; plane < near.planes; plane++) {
        for (long row = 0; row < near.rows; row += batchRows) {
          Box batch = near.batch(plane, row, batchRows);
          CoreBuffer part = packed.slice(near.packed().at(plane, row), batch.bytes());
          moveBatch(direction, stream, host, batch, bounce.asSlice(0, batch.bytes()), part);
        }
      }
      if (direction == Direction.UPLOAD) {
        scatter(stream, packed, buffer, far);
      }
    }
  }

  private static void moveBatch(
      Direction direction,
      Allocator stream,
      MemorySegment host,
      Box batch,
      MemorySegment bounce,
      CoreBuffer part) {
    if (direction == Direction.UPLOAD) {
      for (long row = 0; row < batch.rows; row++) {
        Segments.copy(host, batch.at(0, row), bounce, row * batch.width, batch.width);
      }
      SegmentCopy.upload(stream, bounce, part);
    } else {
      SegmentCopy.download(stream, part, bounce);
      for (long row = 0; row < batch.rows; row++) {
        Segments.copy(bounce, row * batch.width, host, batch.at(0, row), batch.width);
      }
    }
  }

  private static void gather(Allocator stream, CoreBuffer source, Box box, CoreBuffer packed) {
    if (source.pools == stream.pools) {
      stream.timeline.submit(new Strided(box, box.packed()), source, packed, 0);
      return;
    }
    Waits.drain(stream.timeline, false);
    try (SideStream remote = SideStream.beside(source);
        CoreBuffer there = PooledBuffer.allocate(remote.stream(), box.bytes())) {
      gather(remote.stream(), source, box, there);
      Waits.drain(remote.stream().timeline, false);
      BufferCopy.run(stream, there, packed);
    }
  }

  private static void scatter(Allocator stream, CoreBuffer packed, CoreBuffer target, Box box) {
    if (target.pools == stream.pools) {
      stream.timeline.submit(new Strided(box.packed(), box), packed, target, 0);
      return;
    }
    Waits.drain(stream.timeline, false);
    try (SideStream remote = SideStream.beside(target);
        CoreBuffer there = PooledBuffer.allocate(remote.stream(), box.bytes())) {
      BufferCopy.run(remote.stream(), packed, there);
      scatter(remote.stream(), there, target, box);
    }
  }

  private static void queuePlane(BackendStream queue, Rows from, Rows to, long width, long rows) {
    long pitch = Math.max(from.pitch(), to.pitch());
    if (pitch == width || rows == 1) {
      queue.copy(from.memory(), from.offset(), to.memory(), to.offset(), width * rows);
    } else if (pitch > Integer.MAX_VALUE || !queue.copyRows(from, to, width, rows)) {
      for (long row = 0; row < rows; row++) {
        queue.copy(
            from.memory(),
            from.offset() + row * from.pitch(),
            to.memory(),
            to.offset() + row * to.pitch(),
            width);
      }
    }
  }
}
