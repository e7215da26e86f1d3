package dev.gamboa.internal.pool;

import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.spi.BackendMemory;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SequencedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The device's free blocks, which any timeline can take by best fit.
 *
 * <p>Where handles are pointers, small blocks are cut from allocations that hold nothing else, and
 * merged again. Every other block is a whole allocation, so no buffer pins much more than its size.
 */
final class FreeBlocks {
  private static final long SMALL_BYTES = 1 << 20;

  /** How many blocks one request looks at, so that its cost does not grow with the pending work. */
  private static final int MAX_CANDIDATES = 16;

  private final boolean splits;
  private final NavigableMap<Key, Block> blocks = new TreeMap<>();

  /** Those that can go back to the driver, the least recently used first. */
  private final SequencedSet<Block> wholeAllocations = new LinkedHashSet<>();

  /** Those beside another, kept apart so that two streams do not come to wait on each other. */
  private final SequencedSet<Block> unmerged = new LinkedHashSet<>();

  /** The lowest block of each allocation, by its origin. */
  private final NavigableMap<Long, Block> allocations = new TreeMap<>();

  private long nextSerial;
  private long takenBlocks;
  private volatile long takenBytes;

  private record Key(boolean small, long capacity, long serial) implements Comparable<Key> {
    static Key of(Block block) {
      return new Key(block.small, block.capacity, block.serial);
    }

    @Override
    public int compareTo(Key other) {
      if (small != other.small) {
        return small ? -1 : 1;
      }
      int byCapacity = Long.compare(capacity, other.capacity);
      return byCapacity != 0 ? byCapacity : Long.compare(serial, other.serial);
    }
  }

  FreeBlocks(boolean splits) {
    this.splits = splits;
  }

  /** Returns the bytes that buffers and the streams' caches have asked for. */
  long takenBytes() {
    return takenBytes;
  }

  synchronized long takenBlocks() {
    return takenBlocks;
  }

  /** Returns the block that has a byte, unless that is free or not the pool's. */
  synchronized @Nullable Block takenAt(long origin) {
    Map.Entry<Long, Block> entry = allocations.floorEntry(origin);
    Block block = entry == null ? null : entry.getValue();
    while (block != null && origin - block.memory.origin() >= block.offset + block.capacity) {
      block = block.above;
    }
    return block == null || block.free ? null : block;
  }

  private boolean isSmall(long capacity) {
    return splits && capacity < SMALL_BYTES;
  }

  /**
   * Takes a block that the taker can use at once, or failing that one that it allocated and others
   * still use. To take any other would make unrelated streams wait for each other.
   *
   * @param most the largest whole allocation that may serve
   * @param passedOver receives the work on blocks that would have fitted
   */
  synchronized @Nullable Block take(
      long capacity, long most, Timeline taker, List<Backlog> passedOver) {
    boolean small = isSmall(capacity);
    Block busy = null;
    int seen = 0;
    for (Block block : blocks.tailMap(new Key(small, capacity, 0)).values()) {
      if (block.small != small || (!small && block.capacity > most) || seen++ == MAX_CANDIDATES) {
        break;
      }
      if (block.after.isDoneBut(taker)) {
        return carve(remove(block), capacity);
      }
      if (block.allocator != taker) {
        passedOver.add(block.after);
      } else if (busy == null) {
        busy = block;
      }
    }
    return busy == null ? null : carve(remove(busy), capacity);
  }

  /**
   * Takes a small block that the taker can use at once, from the roomiest. Busy ones that fit
   * better can hide those from {@link #take}.
   */
  synchronized @Nullable Block takeFromRoomiest(long capacity, Timeline taker) {
    if (!isSmall(capacity)) {
      return null;
    }
    int seen = 0;
    for (Block block : blocks.headMap(new Key(false, 0, 0), false).descendingMap().values()) {
      if (block.capacity < capacity || seen++ == MAX_CANDIDATES) {
        break;
      }
      if (block.after.isDoneBut(taker)) {
        return carve(remove(block), capacity);
      }
    }
    return null;
  }

  /** Returns a block of a new allocation, and keeps the rest of it, if that is for small blocks. */
  synchronized Block takeFromNew(BackendMemory memory, long allocated, long capacity) {
    Block block = new Block(memory, 0, allocated);
    block.small = isSmall(capacity);
    block.serial = nextSerial++;
    allocations.put(memory.origin(), block);
    return carve(block, capacity);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under this object's lock.
  private Block carve(Block block, long capacity) {
    block.taken = capacity;
    takenBytes += capacity;
    takenBlocks++;
    if (block.small && block.capacity > capacity) {
      Block rest = new Block(block.memory, block.offset + capacity, block.capacity - capacity);
      rest.small = block.small;
      rest.allocator = block.allocator;
      rest.serial = nextSerial++;
      rest.below = block;
      rest.above = block.above;
      if (block.above != null) {
        block.above.below = rest;
      }
      block.above = rest;
      block.capacity = capacity;
      add(rest, block.after);
    }
    return block;
  }

  synchronized void giveBack(Block block, Backlog after) {
    discount(block);
    add(block, after);
  }

  /** Counts a block as no longer taken, though it is not free yet. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  synchronized void discount(Block block) {
    takenBytes -= block.taken;
    takenBlocks--;
  }

  synchronized void add(Block block, Backlog after) {
    block.after = after;
    insert(merged(block, false));
  }

  private Block merged(Block block, boolean always) {
    Block result = block;
    while (result.above != null && canMerge(result, result.above, always)) {
      join(result, remove(result.above));
    }
    while (result.below != null && canMerge(result, result.below, always)) {
      Block lower = remove(result.below);
      join(lower, result);
      result = lower;
    }
    return result;
  }

  private static boolean canMerge(Block block, Block neighbour, boolean always) {
    return neighbour.free
        && (always
            || block.after.staysWithin(neighbour.after)
            || neighbour.after.staysWithin(block.after));
  }

  private static void join(Block lower, Block upper) {
    lower.capacity += upper.capacity;
    lower.allocator = lower.after.isDone() ? upper.allocator : lower.allocator;
    lower.after = lower.after.and(upper.after);
    lower.above = upper.above;
    if (upper.above != null) {
      upper.above.below = lower;
    }
  }

  /** Merges neighbours that were kept apart: a few whose work has finished since, or all. */
  synchronized void mergeLeftovers(boolean all) {
    int count = all ? unmerged.size() : Math.min(unmerged.size(), MAX_CANDIDATES);
    for (; count > 0 && !unmerged.isEmpty(); count--) {
      insert(merged(remove(unmerged.getFirst()), all));
    }
  }

  synchronized List<Backlog> unfinishedWork() {
    return blocks.values().stream()
        .map(block -> block.after)
        .filter(work -> !work.isDone())
        .toList();
  }

  /** Takes the whole allocation that has been free the longest. */
  synchronized @Nullable Block takeOldestAllocation() {
    return wholeAllocations.isEmpty() ? null : forget(remove(wholeAllocations.getFirst()));
  }

  /** Forgets a whole allocation that is going back to the driver. */
  synchronized Block forget(Block block) {
    allocations.remove(block.memory.origin(), block);
    return block;
  }

  private void insert(Block block) {
    block.free = true;
    blocks.put(Key.of(block), block);
    if (block.isWholeAllocation()) {
      wholeAllocations.add(block);
    } else if ((block.below != null && block.below.free)
        || (block.above != null && block.above.free)) {
      unmerged.add(block);
    }
  }

  private Block remove(Block block) {
    block.free = false;
    blocks.remove(Key.of(block));
    wholeAllocations.remove(block);
    unmerged.remove(block);
    return block;
  }
}
