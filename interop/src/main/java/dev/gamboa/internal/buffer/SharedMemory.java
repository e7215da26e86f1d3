package dev.gamboa.internal.buffer;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.pool.ContextPools;
import dev.gamboa.internal.pool.SizeClasses;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.support.Debug;
import dev.gamboa.internal.support.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** The host memory that one context shares. */
public final class SharedMemory {
  final SharedRanges ranges;
  final ContextPools pools;
  final LentMemory lent = new LentMemory();
  private final ContextState context;

  private final AtomicLong allocatedBytes = new AtomicLong();

  public SharedMemory(ContextPools pools) {
    this.pools = pools;
    this.context = pools.context;
    this.ranges = new SharedRanges(context);
  }

  public long allocatedBytes() {
    return allocatedBytes.get();
  }

  /** Host memory is not bound by the device's size, unless it has to be one of its objects. */
  private void checkSize(long byteSize) {
    context.checkAllocation(
        byteSize,
        context.traits.pointers() ? SizeClasses.MAX_BYTES : context.facts.maxAllocationBytes());
  }

  @SuppressWarnings("MustBeClosedChecker") // The buffer owns the arena.
  public CoreSharedBuffer allocate(long byteSize, boolean managed) {
    checkSize(byteSize);
    BackendContext backend = context.backend;
    long bytes = Math.max(byteSize, 1);
    return context.create(
        () -> {
          BackendMemory memory =
              pools.allocating(
                  bytes,
                  () -> managed ? backend.allocateManaged(bytes) : backend.allocateShared(bytes));
          Arena arena = Arena.ofShared();
          MemorySegment segment = memory.host().reinterpret(byteSize, arena, null);
          allocatedBytes.addAndGet(byteSize);
          return ranges.publish(new CoreSharedBuffer(this, memory, segment, arena));
        });
  }

  /** Takes pooled memory, which goes back when the caller's arena closes. */
  public CoreSharedBuffer allocateIn(Arena arena, long byteSize) {
    checkSize(byteSize);
    context.loss.check();
    context.retain();
    BackendMemory memory = null;
    MemorySegment segment;
    try {
      memory = pools.pinned.take(byteSize);
      segment = memory.host().reinterpret(byteSize, arena, null);

    } catch (RuntimeException | Error e) {
      if (memory != null) {
        pools.pinned.giveBack(memory, Backlog.NONE, false);
      }
      context.release();
      throw e;
    }
    allocatedBytes.addAndGet(byteSize);
    CoreSharedBuffer buffer =
        ranges.publish(
            Debug.opened(
                CoreSharedBuffer.inCallersArena(
                    this, memory, Segments.at(segment.address(), byteSize))));
    try {
      CoreSharedBuffer view = buffer.scopedAs(segment);
      var _ = segment.reinterpret(arena, _ -> buffer.closeWithArena());
      return view;
    } catch (IllegalStateException | WrongThreadException e) {
      buffer.closeWithArena();
      throw e;
    }
  }

  public CoreSharedBuffer register(MemorySegment segment) {
    Validate.isTrue(
        segment.isNative(), "A heap segment can move, so it cannot be registered; copy it instead");
    Validate.validState(segment.scope().isAlive(), "The segment's arena is closed");
    checkSize(segment.byteSize());
    return context.create(
        () -> {
          ranges.claim(segment);
          try {
            BackendMemory memory = registerWithDriver(segment);
            return ranges.publish(new CoreSharedBuffer(this, memory, segment, null));
          } catch (RuntimeException | Error e) {
            ranges.forget(segment);
            throw e;
          }
        });
  }

  private BackendMemory registerWithDriver(MemorySegment segment) {
    BackendContext backend = context.backend;
    if (segment.byteSize() == 0) {
      return pools.allocating(1, () -> backend.allocateShared(1));
    }
    // The driver's calls may run on another thread, which a confined arena would refuse.
    MemorySegment unscoped = Segments.at(segment.address(), segment.byteSize());
    if (!segment.isReadOnly()) {
      return pools.allocating(segment.byteSize(), () -> backend.register(unscoped));
    }
    try {
      return pools.allocating(segment.byteSize(), () -> backend.register(unscoped.asReadOnly()));
    } catch (DeviceLostException e) {
      throw e;
    } catch (DeviceException e) {
      // Nobody writes through a read-only buffer, so a copy serves where its pages cannot be
      // pinned.
      return pools.allocating(segment.byteSize(), () -> backend.pinnedCopyOf(unscoped));
    }
  }

  void forgetAllocated(MemorySegment segment) {
    ranges.forget(segment);
    allocatedBytes.addAndGet(-segment.byteSize());
  }

  /** Returns an open buffer that has some of the host addresses from start up to end. */
  public @Nullable CoreSharedBuffer overlapping(long start, long end) {
    return ranges.overlapping(start, end);
  }

  /** Waits until the host can touch a segment, which may be a view of any device's buffers. */
  public static void awaitTurn(MemorySegment segment, boolean writes) {
    if (!segment.isNative() || segment.byteSize() == 0) {
      return;
    }
    long start = segment.address();
    long end = start + segment.byteSize();
    List<CoreSharedBuffer> buffers = SharedRanges.allOverlapping(start, end);
    for (int i = 0; i < buffers.size(); i++) {
      CoreSharedBuffer buffer = buffers.get(i);
      long base = buffer.segment().address();
      long at = Math.max(0, start - base);
      buffer.awaitWork(at, Math.min(buffer.size, end - base) - at, writes);
    }
  }

  /** Gives the host every buffer that the user has seen all the streams finish with. */
  public void returnToHost() {
    lent.returnToHost();
  }
}
