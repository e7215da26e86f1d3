package dev.gamboa.internal.buffer;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Ordering;
import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.order.uses.Uses;
import dev.gamboa.internal.pool.ContextPools;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.KernelCall;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.List;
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
        VariableBuffer,
        ViewBuffer {
  private record Range(long offset, long length) {}

  /** Those of its context. */
  public final ContextPools pools;

  public final BackendMemory memory;
  public final long offset;
  public final long size;

  /** The buffer that this is a slice of, or this. Its state is the one that counts. */
  public final CoreBuffer owner;

  /** What streams do with its bytes; null for a view that is exempt from ordering. */
  private final @Nullable Uses uses;

  /**
   * The sub-buffers made for the handles of slices, where handles are not pointers. Guarded by the
   * owner.
   */
  private volatile @Nullable Map<Range, BackendMemory> parts;

  CoreBuffer(
      ContextPools pools,
      BackendMemory memory,
      long offset,
      long size,
      @Nullable Timeline first,
      Uses uses) {
    super(first);
    this.uses = uses;
    this.pools = pools;
    this.memory = memory;
    this.offset = offset;
    this.size = size;
    this.owner = this;
  }

  /** Creates a slice. */
  CoreBuffer(CoreBuffer parent, long offset, long length) {
    this(parent, Objects.checkFromIndexSize(offset, length, parent.size), length, true);
  }

  /** Creates a view, whose range is not checked. */
  CoreBuffer(CoreBuffer parent, long offset, long length, boolean ordered) {
    super(null);
    parent.checkOpen();
    this.uses = ordered ? parent.uses : null;
    this.pools = parent.pools;
    this.memory = parent.memory;
    this.offset = parent.offset + offset;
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
    try {
      checkOpen();
      if (owner instanceof CoreSharedBuffer shared) {
        shared.passToDevice(timeline, position);
      }
    } finally {
      // An automatic arena closes the owner once this view is out of reach.
      Reference.reachabilityFence(this);
    }
  }

  /** Adds some of its bytes to what an operation reads or writes. */
  public final void touch(Footprint footprint, long at, long bytes, boolean writes) {
    if (uses == null || bytes == 0) {
      footprint.addUnordered();
    } else {
      footprint.add(
          uses, memory.origin() + offset + at, bytes, writes || owner instanceof VariableBuffer);
    }
  }

  public final boolean isOrdered() {
    return uses != null;
  }

  /** Returns whether no other stream can have work that an operation on this has to follow. */
  public final boolean isPrivateTo(Timeline timeline) {
    return uses != null && uses.isPrivateTo(timeline);
  }

  /** Notes that another library gets the memory, and may queue work on it without telling. */
  public final void markExported() {
    owner.exported();
  }

  /** Waits for the queued work that a reader of this, or a writer if it allows one, must follow. */
  public final void awaitWork() {
    awaitWork(0, size, !isReadOnly());
    Backlog earlier = isOrdered() ? owner.earlierWork() : Backlog.NONE;
    if (!earlier.isAbandoned()) {
      var _ = earlier.awaitOver();
    }
  }

  /** Returns the work on this memory that was queued under no name of this buffer's. */
  Backlog earlierWork() {
    return Backlog.NONE;
  }

  final void awaitWork(long at, long bytes, boolean writes) {
    var footprint = new Footprint();
    touch(footprint, at, bytes, writes);
    Ordering.awaitOnHost(footprint);
    if (isOrdered() && owner instanceof CoreSharedBuffer shared) {
      shared.returnToHost();
    }
  }

  /** Only memory that would be reused or freed has anything to do. */
  void exported() {}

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
  public CoreBuffer unordered() {
    return new BufferSlice(this, 0, size, isReadOnly(), false);
  }

  @Override
  public final MemorySegment handle() {
    checkOpen();
    return MemorySegment.ofAddress(
        isPart() ? owner.part(offset, size).handle().address() : address());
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

  /** Makes this a kernel's argument. */
  public final void passTo(KernelCall call, int parameter) {
    checkOpen();
    if (isPart()) {
      call.setPart(parameter, memory, offset, size);
    } else {
      call.setBits(parameter, address(), Long.BYTES);
    }
  }

  private long address() {
    return memory.handle().address() + (context().traits.pointers() ? offset : 0);
  }

  /** Returns whether the driver needs an object of its own for this, and checks that it can. */
  private boolean isPart() {
    if (context().traits.pointers() || offset == 0 || size == 0) {
      return false;
    }
    int alignment = context().facts.sliceAlignment();
    if (offset % alignment != 0) {
      throw new IllegalArgumentException(
          "A slice at offset %s can be copied and filled, but kernels and handles need a multiple of %s (info().sliceAlignment())"
              .formatted(offset, alignment));
    }
    return true;
  }

  void beforeFirstPart() {}

  private synchronized BackendMemory part(long offset, long length) {
    Map<Range, BackendMemory> made = parts;
    if (made == null) {
      made = new HashMap<>();
      parts = made;
      beforeFirstPart();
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
  final void disposeParts(Backlog after) {
    takeParts().forEach(part -> context().disposals.add(after, part::release));
  }

  /**
   * Releases them here, once the work is over, for memory that is going to get more commands. PoCL
   * 7 may crash if another thread's sweep releases one meanwhile.
   */
  final void releaseParts() {
    takeParts().forEach(part -> context().disposals.runNow(part::release));
  }

  private synchronized List<BackendMemory> takeParts() {
    Map<Range, BackendMemory> made = parts;
    if (made == null) {
      return List.of();
    }
    List<BackendMemory> all = List.copyOf(made.values());
    made.clear();
    return all;
  }

  @Override
  public final void usedOn(DeviceStream stream) {
    Timeline timeline = ((Timeline.Holder) stream).timeline();
    timeline.checkOpen();
    if (owner instanceof CoreSharedBuffer shared) {
      shared.announceNativeUse();
    }
    DeclaredUse.announce(timeline, this);
  }

  @Override
  public final String toString() {
    return (owner.isClosed() ? "closed " : "") + "buffer of " + size + " bytes on " + device();
  }
}
