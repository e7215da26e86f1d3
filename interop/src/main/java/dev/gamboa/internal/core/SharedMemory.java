package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.backend.BackendContext;
import dev.gamboa.internal.backend.BackendMemory;
import dev.gamboa.internal.backend.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** The host memory that one context shares, and which of it the device has now. */
final class SharedMemory {
  final SharedRanges ranges;
  private final Context context;

  private final AtomicLong allocatedBytes = new AtomicLong();
  private final List<Handover> lent = new ArrayList<>();
  private volatile boolean anyLent;

  SharedMemory(Context context) {
    this.context = context;
    this.ranges = new SharedRanges(context);
  }

  long allocatedBytes() {
    return allocatedBytes.get();
  }

  /** Host memory is not bound by the device's size, unless it has to be one of its objects. */
  private void checkSize(long byteSize) {
    context.device.checkAllocation(
        byteSize,
        context.traits.pointers()
            ? SizeClasses.MAX_BYTES
            : context.device.facts().maxAllocationBytes());
  }

  @SuppressWarnings("MustBeClosedChecker") // The buffer owns the arena.
  CoreSharedBuffer allocate(long byteSize, boolean managed) {
    checkSize(byteSize);
    BackendContext backend = context.backend;
    long bytes = Math.max(byteSize, 1);
    return context.create(
        () -> {
          BackendMemory memory =
              context.allocating(
                  () -> managed ? backend.allocateManaged(bytes) : backend.allocateShared(bytes));
          Arena arena = Arena.ofShared();
          MemorySegment segment = memory.host().reinterpret(byteSize, arena, null);
          allocatedBytes.addAndGet(byteSize);
          return ranges.publish(new CoreSharedBuffer(context, memory, segment, arena));
        });
  }

  CoreSharedBuffer register(MemorySegment segment) {
    Validate.isTrue(
        segment.isNative(), "A heap segment can move, so it cannot be registered; copy it instead");
    Validate.validState(segment.scope().isAlive(), "The segment's arena is closed");
    checkSize(segment.byteSize());
    return context.create(
        () -> {
          ranges.claim(segment);
          try {
            BackendMemory memory = registerWithDriver(segment);
            return ranges.publish(new CoreSharedBuffer(context, memory, segment, null));
          } catch (RuntimeException | Error e) {
            ranges.forget(segment);
            throw e;
          }
        });
  }

  private BackendMemory registerWithDriver(MemorySegment segment) {
    BackendContext backend = context.backend;
    if (segment.byteSize() == 0) {
      return context.allocating(() -> backend.allocateShared(1));
    }
    // The driver's calls may run on another thread, which a confined arena would refuse.
    MemorySegment unscoped = Segments.at(segment.address(), segment.byteSize());
    if (!segment.isReadOnly()) {
      return context.allocating(() -> backend.register(unscoped));
    }
    try {
      return context.allocating(() -> backend.register(unscoped.asReadOnly()));
    } catch (DeviceLostException e) {
      throw e;
    } catch (DeviceException e) {
      // Nobody writes through a read-only buffer, so a copy serves where its pages cannot be
      // pinned.
      return context.allocating(() -> backend.pinnedCopyOf(unscoped));
    }
  }

  void forgetAllocated(MemorySegment segment) {
    ranges.forget(segment);
    allocatedBytes.addAndGet(-segment.byteSize());
  }

  synchronized void lend(Handover handover) {
    lent.add(handover);
    anyLent = true;
  }

  synchronized void takeBack(Handover handover) {
    lent.remove(handover);
    anyLent = !lent.isEmpty();
  }

  private synchronized int lentCount() {
    return lent.size();
  }

  private synchronized @Nullable Handover lentAt(int index) {
    return index < lent.size() ? lent.get(index) : null;
  }

  boolean anyLent() {
    return anyLent;
  }

  /** Gives the host every buffer that the streams are known to be done with. */
  void returnToHost() {
    if (anyLent) {
      // From the end, so that removals meanwhile can repeat an entry but never hide one.
      for (int i = lentCount() - 1; i >= 0; i--) {
        Handover handover = lentAt(i);
        if (handover != null) {
          handover.returnIfDue();
        }
      }
    }
  }
}
