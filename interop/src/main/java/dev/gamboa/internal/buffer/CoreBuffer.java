package dev.gamboa.internal.buffer;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.pool.ContextPools;
import dev.gamboa.internal.spi.BackendMemory;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What every {@link DeviceBuffer} has in common: a range of one allocation, and its owner. */
public abstract sealed class CoreBuffer extends StreamResource implements DeviceBuffer
    permits PooledBuffer,
        BorrowedBuffer,
        CoreSharedBuffer,
        BufferSlice,
        TypedBuffer,
        VariableBuffer {
  private record Range(long offset, long length) {}

  /** Those of its context. */
  public final ContextPools pools;

  public final BackendMemory memory;
  public final long offset;
  public final long size;

  /** The buffer that this is a slice of, or this. Its state is the one that counts. */
  public final CoreBuffer owner;

  /** The sub-buffers made for slices, where handles are not pointers. Guarded by the owner. */
  private volatile @Nullable Map<Range, BackendMemory> parts;

  CoreBuffer(
      ContextPools pools, BackendMemory memory, long offset, long size, @Nullable Timeline first) {
    super(first);
    this.pools = pools;
    this.memory = memory;
    this.offset = offset;
    this.size = size;
    this.owner = this;
  }

  /** Creates a slice. */
  CoreBuffer(CoreBuffer parent, long offset, long length) {
    super(null);
    parent.checkOpen();
    this.pools = parent.pools;
    this.memory = parent.memory;
    this.offset = parent.offset + Objects.checkFromIndexSize(offset, length, parent.size);
    this.size = length;
    this.owner = parent.owner;
  }

  public final ContextState context() {
    return pools.context;
  }

  @Override
  protected final String noun() {
    return "buffer";
  }

  @Override
  public final void checkOpen() {
    if (owner.isClosed()) {
      throw new IllegalStateException("The buffer is closed");
    }
  }

  public final void checkWritable() {
    checkOpen();
    if (isReadOnly()) {
      throw new IllegalArgumentException("The destination buffer is read-only");
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public final void prepareFor(Timeline timeline) {
    if (owner == this) {
      super.prepareFor(timeline);
    } else {
      owner.prepareFor(timeline);
    }
  }

  @Override
  public final void use(Timeline timeline, long position) {
    checkOpen();
    if (owner instanceof CoreSharedBuffer shared) {
      shared.passToDevice(timeline, position);
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void hold() {
    if (owner == this) {
      super.hold();
    } else {
      owner.hold();
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void letGo() {
    if (owner == this) {
      super.letGo();
    } else {
      owner.letGo();
    }
  }

  /** Returns what the same bytes have in common under any name: a context, or a memory object. */
  public final Object addressSpace() {
    return context().traits.pointers() ? context() : memory.handle().address();
  }

  /** Returns where this starts in its {@link #addressSpace}. */
  public final long start() {
    return context().traits.pointers() ? memory.handle().address() + offset : offset;
  }

  /** Returns whether copying this to the start of another would read bytes that it writes. */
  public final boolean overlapsStartOf(CoreBuffer other) {
    // Two borrows, or a borrow of one of our own buffers, may name the same memory.
    return pools == other.pools
        && (context().traits.pointers()
            || memory.handle().address() == other.memory.handle().address())
        && Math.abs(start() - other.start()) < size;
  }

  @Override
  public final Device device() {
    return context().device;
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
  public CoreBuffer slice(long offset, long length) {
    return new BufferSlice(this, offset, length, isReadOnly());
  }

  @Override
  public CoreBuffer asReadOnly() {
    return new BufferSlice(this, 0, size, true);
  }

  @Override
  public final MemorySegment handle() {
    return MemorySegment.ofAddress(address());
  }

  @Override
  public final MemorySegment baseHandle() {
    checkOpen();
    return MemorySegment.ofAddress(memory.handle().address());
  }

  @Override
  public final long baseOffset() {
    return offset;
  }

  public final long address() {
    checkOpen();
    if (context().traits.pointers()) {
      return memory.handle().address() + offset;
    }
    return (offset == 0 || size == 0 ? memory : owner.part(offset, size)).handle().address();
  }

  private synchronized BackendMemory part(long offset, long length) {
    int alignment = context().facts.sliceAlignment();
    if (offset % alignment != 0) {
      throw new IllegalArgumentException(
          "A slice at offset %s can be copied and filled, but kernels and handles need a multiple of %s (info().sliceAlignment())"
              .formatted(offset, alignment));
    }
    Map<Range, BackendMemory> made = parts;
    if (made == null) {
      made = new HashMap<>();
      parts = made;
    }
    // After the map is published, so that a racing close either sees it or is seen here.
    checkOpen();
    return made.computeIfAbsent(
        new Range(offset, length),
        _ -> context().call(() -> ((BackendMemory.Divisible) memory).part(offset, length)));
  }

  final boolean hasParts() {
    return parts != null;
  }

  /** Queues the release of a closed buffer's sub-buffers. */
  final synchronized void disposeParts(Backlog after) {
    Map<Range, BackendMemory> made = parts;
    if (made != null) {
      made.values().forEach(part -> context().disposals.add(after, part::release));
      made.clear();
    }
  }

  @Override
  public final void usedOn(DeviceStream stream) {
    Timeline timeline = ((Timeline.Holder) stream).timeline();
    timeline.checkOpen();
    timeline.submit(Timeline.DECLARE_USE, this, Operation.NOTHING, 0);
  }

  @Override
  public final String toString() {
    return (owner.isClosed() ? "closed " : "") + "buffer of " + size + " bytes on " + device();
  }
}
