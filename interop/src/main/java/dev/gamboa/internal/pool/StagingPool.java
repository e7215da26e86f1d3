package dev.gamboa.internal.pool;

import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.Disposals;
import dev.gamboa.internal.order.Operand;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.spi.BackendMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Pinned host memory that copies of plain segments pass through, reused across streams. */
public final class StagingPool {
  /**
   * Large enough to reach the bus's speed, small enough to stay in cache between the two copies.
   * The hardware kit tries other sizes.
   */
  public static final long LARGEST_SLOT = Long.getLong("gamboa.tune.slot", 2 << 20);

  public static final long MEDIUM_SLOT = 256 << 10;
  public static final long SMALLEST_SLOT = 16 << 10;

  /** Past this much in slots of one size, an upload waits for its stream rather than pin more. */
  public static final long ROOM = Math.max(16 << 20, 4 * LARGEST_SLOT);

  private static final int MOST_IDLE_SLOTS = 128;
  private static final int ALIGNMENT = 64;

  /**
   * It belongs to the thread that took it, until that gives it back. While a stream is busy, its
   * copies go into a slot one behind the other.
   */
  public static final class Slot extends Operand {
    public final BackendMemory memory;
    private final Shelf shelf;
    private final Disposals disposals;

    /** The downloads that have yet to be read out of it. */
    private final AtomicInteger unread = new AtomicInteger();

    private Timeline timeline;
    private long position;
    private long offset;
    private long bytes;

    private Slot(Shelf shelf, Disposals disposals, BackendMemory memory, Timeline timeline) {
      this.disposals = disposals;
      this.shelf = shelf;
      this.memory = memory;
      this.timeline = timeline;
    }

    /** Returns where the part that it was taken for starts. */
    public long offset() {
      return offset;
    }

    public long bytes() {
      return bytes;
    }

    /** Returns the position of the last copy that used it. */
    public long position() {
      return position;
    }

    @Override
    public void use(Timeline timeline, long position) {
      // Storing the same reference again would cost a fence in the garbage collector's barrier.
      if (this.timeline != timeline) {
        this.timeline = timeline;
      }
      this.position = position;
    }

    private boolean isIdle() {
      return timeline.hasReached(position) && unread.get() == 0;
    }

    /** Finds room for a copy that no queued work is using. */
    boolean reserve(Timeline taker, long wanted) {
      boolean idle = isIdle();
      long start = idle ? 0 : SizeClasses.roundUp(offset + bytes, ALIGNMENT);
      if (!idle && (timeline != taker || start + wanted > shelf.slotBytes)) {
        return false;
      }
      offset = start;
      bytes = wanted;
      return true;
    }

    /**
     * Returns where a download can land that the taker waits for. Uploads that are still here go
     * first, so it need keep clear only of other downloads.
     */
    public MemorySegment landing() {
      return unread.get() == 0 ? memory.host() : memory.host().asSlice(offset);
    }

    /** Waits for the download into it. */
    public void awaitContents() {
      Waits.await(timeline, position);
      timeline.checkReachable(position);
    }

    /** Keeps its contents, even once it is given back, until {@link #doneReading}. */
    public void keepForReading() {
      unread.incrementAndGet();
    }

    public void doneReading() {
      unread.decrementAndGet();
      shelf.releaseSurplus();
    }

    void giveBack() {
      shelf.put(this);
      shelf.releaseSurplus();
    }

    private void release() {
      shelf.made.decrementAndGet();
      disposals.addFree(Backlog.of(timeline, position), memory::release);
    }
  }

  /** The slots of one size that no thread has taken, the least recently used first. */
  private static final class Shelf {
    final long slotBytes;
    final AtomicInteger made = new AtomicInteger();
    private final List<Slot> slots = new ArrayList<>();

    Shelf(long slotBytes) {
      this.slotBytes = slotBytes;
    }

    boolean isFull() {
      return made.get() * slotBytes >= ROOM;
    }

    synchronized void put(Slot slot) {
      slots.add(slot);
    }

    /** The idle slots of a burst would stay pinned for good. */
    void releaseSurplus() {
      for (Slot slot; (slot = takeSurplus()) != null; ) {
        slot.release();
      }
    }

    private synchronized @Nullable Slot takeSurplus() {
      int kept = (int) Math.min(MOST_IDLE_SLOTS, 2 * ROOM / slotBytes);
      return slots.size() > kept && slots.get(kept).isIdle() ? slots.remove(kept) : null;
    }

    synchronized @Nullable Slot takeWithRoom(Timeline taker, long bytes) {
      for (int i = slots.size() - 1; i >= 0; i--) {
        if (slots.get(i).reserve(taker, bytes)) {
          return slots.remove(i);
        }
      }
      return null;
    }

    /** Asks the driver about the slot that has waited longest. */
    void pollOldest() {
      Timeline timeline;
      long position;
      synchronized (this) {
        if (slots.isEmpty()) {
          return;
        }
        timeline = slots.getFirst().timeline;
        position = slots.getFirst().position;
      }
      var _ = timeline.poll(position);
    }

    /** Takes the oldest that nobody has yet to read, of one stream or of any for null. */
    synchronized @Nullable Slot takeOldest(@Nullable Timeline timeline) {
      for (int i = 0; i < slots.size(); i++) {
        Slot slot = slots.get(i);
        if ((timeline == null || slot.timeline == timeline) && slot.unread.get() == 0) {
          return slots.remove(i);
        }
      }
      return null;
    }
  }

  private final ContextPools pools;
  private final Set<OwnSlot> ownSlots = ConcurrentHashMap.newKeySet();
  private final Shelf[] shelves = {
    new Shelf(SMALLEST_SLOT), new Shelf(MEDIUM_SLOT), new Shelf(LARGEST_SLOT)
  };

  StagingPool(ContextPools pools) {
    this.pools = pools;
  }

  OwnSlot openOwn(Timeline timeline) {
    OwnSlot own = new OwnSlot(this, timeline);
    ownSlots.add(own);
    return own;
  }

  /** One that a thread is using stays listed, for {@link #releaseAll}. */
  void closeOwn(OwnSlot own) {
    if (own.close()) {
      ownSlots.remove(own);
    }
  }

  /**
   * Takes a slot with room for some bytes. It never waits for another stream, which might be
   * waiting for the caller.
   *
   * @param mayWait whether to wait for the taker's own earlier copies once the room is used up
   */
  Slot take(Timeline taker, long bytes, boolean mayWait) {
    Shelf shelf = shelves[bytes <= SMALLEST_SLOT ? 0 : bytes <= MEDIUM_SLOT ? 1 : 2];
    Slot slot = shelf.takeWithRoom(taker, bytes);
    if (slot == null) {
      shelf.pollOldest();
      slot = shelf.takeWithRoom(taker, bytes);
    }
    if (slot != null) {
      return slot;
    }
    slot = mayWait && shelf.isFull() ? shelf.takeOldest(taker) : null;
    slot = slot != null ? awaited(slot) : allocate(shelf, taker);
    slot.offset = 0;
    slot.bytes = bytes;
    return slot;
  }

  private static Slot awaited(Slot slot) {
    try {
      Waits.await(slot.timeline, slot.position);
      return slot;
    } catch (RuntimeException e) {
      slot.giveBack();
      throw e;
    }
  }

  private Slot allocate(Shelf shelf, Timeline taker) {
    BackendMemory memory =
        pools.allocating(
            shelf.slotBytes, () -> pools.context.backend.allocateStaging(shelf.slotBytes));
    shelf.made.incrementAndGet();
    return new Slot(shelf, pools.context.disposals, memory, taker);
  }

  /** Queues the release of every slot that no thread has taken or has yet to read. */
  void releaseAll() {
    ownSlots.removeIf(OwnSlot::empty);
    for (Shelf shelf : shelves) {
      for (Slot slot; (slot = shelf.takeOldest(null)) != null; ) {
        slot.release();
      }
    }
  }
}
