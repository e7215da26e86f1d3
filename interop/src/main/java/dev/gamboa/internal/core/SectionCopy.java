package dev.gamboa.internal.core;

import dev.gamboa.device.ArraySection;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.backend.BackendStream;
import dev.gamboa.internal.backend.Rows;
import dev.gamboa.internal.backend.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.Validate;

/**
 * Rectangular copies. The device does the striding; a section of a segment is packed on the host
 * and crosses the bus as one piece.
 */
final class SectionCopy {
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

  static void betweenBuffers(
      CoreStream stream, CoreBuffer source, ArraySection from, CoreBuffer target, ArraySection to) {
    stream.timeline.checkOpen();
    source.checkOpen();
    target.checkWritable();
    Box read = Box.of(from, source.size);
    Box written = Box.of(to, target.size).matching(read);
    if (read.bytes() == 0) {
      return;
    }
    if (source.context == stream.context
        && target.context == stream.context
        && !mayClash(source, read, target, written)) {
      queue(stream, source, read, target, written);
      return;
    }
    try (CoreBuffer packed = stream.context.pool.allocate(stream, read.bytes())) {
      gather(stream, source, read, packed);
      scatter(stream, packed, target, written);
    }
  }

  /** OpenCL restricts copies within one object even where the bytes do not overlap. */
  private static boolean mayClash(CoreBuffer source, Box read, CoreBuffer target, Box written) {
    long apart = source.memory.handle().address() - target.memory.handle().address();
    if (!source.context.traits.pointers()) {
      return apart == 0;
    }
    long shift = apart + source.offset - target.offset;
    return shift + read.offset < written.end() && written.offset < shift + read.end();
  }

  static void withSegment(
      boolean upload,
      CoreStream stream,
      MemorySegment host,
      ArraySection inHost,
      CoreBuffer buffer,
      ArraySection inBuffer) {
    stream.timeline.checkOpen();
    stream.timeline.refuseIfCapturing("copy to or from a MemorySegment");
    if (upload) {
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
        CoreBuffer packed = stream.context.pool.allocate(stream, near.bytes())) {
      MemorySegment bounce = arena.allocate(batchRows * near.width);
      if (!upload) {
        gather(stream, buffer, far, packed);
      }
      for (long plane = 0; plane < near.planes; plane++) {
        for (long row = 0; row < near.rows; row += batchRows) {
          Box batch = near.batch(plane, row, batchRows);
          DeviceBuffer part = packed.slice(near.packed().at(plane, row), batch.bytes());
          moveBatch(upload, stream, host, batch, bounce.asSlice(0, batch.bytes()), part);
        }
      }
      if (upload) {
        scatter(stream, packed, buffer, far);
      }
    }
  }

  private static void moveBatch(
      boolean upload,
      CoreStream stream,
      MemorySegment host,
      Box batch,
      MemorySegment bounce,
      DeviceBuffer part) {
    if (!upload) {
      stream.copy(part, bounce);
    }
    for (long row = 0; row < batch.rows; row++) {
      if (upload) {
        Segments.copy(host, batch.at(0, row), bounce, row * batch.width, batch.width);
      } else {
        Segments.copy(bounce, row * batch.width, host, batch.at(0, row), batch.width);
      }
    }
    if (upload) {
      stream.copy(bounce, part);
    }
  }

  private static void gather(CoreStream stream, CoreBuffer source, Box box, CoreBuffer packed) {
    if (source.context == stream.context) {
      queue(stream, source, box, packed, box.packed());
      return;
    }
    stream.timeline.drain(false);
    try (SideStream remote = SideStream.in(source.context);
        CoreBuffer there = source.context.pool.allocate(remote.stream(), box.bytes())) {
      queue(remote.stream(), source, box, there, box.packed());
      remote.stream().synchronize();
      stream.copy(there, packed);
    }
  }

  private static void scatter(CoreStream stream, CoreBuffer packed, CoreBuffer target, Box box) {
    if (target.context == stream.context) {
      queue(stream, packed, box.packed(), target, box);
      return;
    }
    stream.timeline.drain(false);
    try (SideStream remote = SideStream.in(target.context);
        CoreBuffer there = target.context.pool.allocate(remote.stream(), box.bytes())) {
      remote.stream().copy(packed, there);
      queue(remote.stream(), there, box.packed(), target, box);
    }
  }

  private static void queue(
      CoreStream stream, CoreBuffer source, Box read, CoreBuffer target, Box written) {
    source.owner.admit(stream);
    target.owner.admit(stream);
    Consumer<Timeline> issue =
        on -> {
          for (long plane = 0; plane < read.planes; plane++) {
            Rows from = new Rows(source.memory, source.offset + read.at(plane, 0), read.rowPitch);
            Rows to =
                new Rows(target.memory, target.offset + written.at(plane, 0), written.rowPitch);
            queuePlane(on.queue, from, to, read.width, read.rows);
          }
        };
    if (stream.mustWait(stream.timeline.queue.waitToCopy(source.memory, target.memory))) {
      WaitingOperation.run(stream, List.of(source, target), issue);
      Debug.finish(stream.timeline);
      return;
    }
    Timeline timeline = stream.timeline;
    timeline.lock.lock();
    try {
      long position = timeline.begin();
      source.enlist(stream, position);
      target.enlist(stream, position);
      issue.accept(timeline);
    } catch (DeviceLostException e) {
      throw stream.context.lose(e);
    } finally {
      timeline.lock.unlock();
    }
    Debug.finish(timeline);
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
