package dev.gamboa.internal.core;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.internal.backend.BackendMemory;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What every {@link DeviceBuffer} has in common: a range of one allocation, and its owner. */
public abstract sealed class CoreBuffer extends StreamResource implements DeviceBuffer
    permits PooledBuffer, BorrowedBuffer, CoreSharedBuffer, BufferSlice {
  private record Range(long offset, long length) {}

  final Context context;
  final BackendMemory memory;
  final long offset;
  final long size;

  /** The buffer that this is a slice of, or this. Its state is the one that counts. */
  final CoreBuffer owner;

  /** The sub-buffers made for slices, where handles are not pointers. Guarded by the owner. */
  private volatile @Nullable Map<Range, BackendMemory> parts;

  CoreBuffer(Context context, BackendMemory memory, long offset, long size, Timeline[] users) {
    super(users);
    this.context = context;
    this.memory = memory;
    this.offset = offset;
    this.size = size;
    this.owner = this;
  }

  /** Creates a slice. */
  CoreBuffer(CoreBuffer parent, long offset, long length) {
    super(NO_USERS);
    parent.checkOpen();
    this.context = parent.context;
    this.memory = parent.memory;
    this.offset = parent.offset + Objects.checkFromIndexSize(offset, length, parent.size);
    this.size = length;
    this.owner = parent.owner;
  }

  @Override
  final String noun() {
    return "buffer";
  }

  @Override
  final void checkOpen() {
    if (owner.isClosed()) {
      throw new IllegalStateException("The buffer is closed");
    }
  }

  final void checkWritable() {
    checkOpen();
    if (isReadOnly()) {
      throw new IllegalArgumentException("The destination buffer is read-only");
    }
  }

  /** Makes this part of the operation at a position. Needs the stream admitted and locked. */
  final void enlist(CoreStream stream, long position) {
    checkOpen();
    if (owner instanceof CoreSharedBuffer shared) {
      shared.passToDevice(stream, position);
    }
  }

  /** Returns whether copying this to the start of another would read bytes that it writes. */
  final boolean overlapsStartOf(CoreBuffer other) {
    if (memory.equals(other.memory)) {
      return Math.abs(offset - other.offset) < size;
    }
    // Two borrows, or a borrow of one of our own buffers, may name the same memory.
    if (context != other.context) {
      return false;
    }
    long apart = memory.handle().address() - other.memory.handle().address();
    return (context.traits.pointers() || apart == 0)
        && Math.abs(apart + offset - other.offset) < size;
  }

  @Override
  public final Device device() {
    return context.device;
  }

  @Override
  public final long byteSize() {
    return size;
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public DeviceBuffer slice(long offset, long length) {
    return new BufferSlice(this, offset, length, isReadOnly());
  }

  @Override
  public DeviceBuffer asReadOnly() {
    return new BufferSlice(this, 0, size, true);
  }

  @Override
  public final MemorySegment handle() {
    return MemorySegment.ofAddress(address());
  }

  final long address() {
    checkOpen();
    if (context.traits.pointers()) {
      return memory.handle().address() + offset;
    }
    return (offset == 0 || size == 0 ? memory : owner.part(offset, size)).handle().address();
  }

  private synchronized BackendMemory part(long offset, long length) {
    int alignment = context.device.facts().sliceAlignment();
    if (offset % alignment != 0) {
      throw new IllegalArgumentException(
          "A slice at offset "
              + offset
              + " can be copied and filled, but kernels and handles need a multiple of "
              + alignment
              + " (info().sliceAlignment())");
    }
    Map<Range, BackendMemory> made = parts;
    if (made == null) {
      made = new HashMap<>();
      parts = made;
    }
    // After the map is published, so that a racing close either sees it or is seen here.
    checkOpen();
    return made.computeIfAbsent(
        new Range(offset, length), _ -> context.noticingLoss(() -> memory.part(offset, length)));
  }

  final boolean hasParts() {
    return parts != null;
  }

  /** Queues the release of a closed buffer's sub-buffers. */
  final synchronized void disposeParts(Backlog after) {
    Map<Range, BackendMemory> made = parts;
    if (made != null) {
      made.values().forEach(part -> context.disposals.add(after, part::release));
      made.clear();
    }
  }

  @Override
  public final void usedOn(DeviceStream stream) {
    ((CoreStream) stream).declareUse(this);
  }

  @Override
  public final String toString() {
    return (owner.isClosed() ? "closed " : "")
        + "buffer of "
        + size
        + " bytes on "
        + context.device;
  }
}
