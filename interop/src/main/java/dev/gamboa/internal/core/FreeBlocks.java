package dev.gamboa.internal.core;

import dev.gamboa.internal.backend.BackendMemory;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The device's free blocks, which any stream can take by best fit. Where handles are pointers they
 * are split and merged; elsewhere each is a whole allocation that serves one size class.
 */
final class FreeBlocks {
  /** Smaller blocks have allocations of their own, so that none pins a large one. */
  static final long SMALL_BYTES = 1 << 20;

  /** How many blocks that other streams still use are passed over before giving up. */
  private static final int MAX_CANDIDATES = 16;

  private final boolean splits;
  private final NavigableMap<Key, Block> blocks = new TreeMap<>();

  /**
   * Free blocks beside another, kept apart so that two streams do not come to wait on each other.
   */
  private final Set<Block> unmerged = new LinkedHashSet<>();

  private long nextSerial;
  private volatile long bytes;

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

  long bytes() {
    return bytes;
  }

  /**
   * Takes a block that the taker can use at once, or failing that one that it allocated and others
   * still use. To take any other would make unrelated streams wait for each other.
   *
   * @param sparesLarge whether to leave whole an allocation that is much larger than needed
   * @param passedOver receives the work on blocks that would have fitted
   */
  synchronized @Nullable Block take(
      long capacity, Timeline taker, boolean sparesLarge, List<Backlog> passedOver) {
    boolean small = capacity < SMALL_BYTES;
    Block busy = null;
    int seen = 0;
    for (Block block : blocks.tailMap(new Key(small, capacity, 0)).values()) {
      if (block.small != small
          || (!splits && block.capacity != capacity)
          || seen++ == MAX_CANDIDATES) {
        break;
      }
      if (sparesLarge
          && block.isWholeAllocation()
          && block.capacity - capacity > Math.max(Pool.ALLOCATION_GRANULE, capacity / 2)) {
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

  /** Returns the first part of a new allocation, and keeps the rest. */
  synchronized Block takeFromNew(BackendMemory memory, long allocated, long capacity) {
    Block block = new Block(memory, 0, allocated);
    block.small = capacity < SMALL_BYTES;
    block.serial = nextSerial++;
    return carve(block, capacity);
  }

  private Block carve(Block block, long capacity) {
    if (block.capacity > capacity) {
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

  /** Merges the neighbours that were kept apart, if their work has finished since or always. */
  synchronized void mergeLeftovers(boolean always) {
    for (Block block : List.copyOf(unmerged)) {
      if (block.free) {
        insert(merged(remove(block), always));
      }
    }
  }

  synchronized List<Backlog> unfinishedWork() {
    return blocks.values().stream()
        .map(block -> block.after)
        .filter(work -> !work.isDone())
        .toList();
  }

  /** Takes whole free allocations, the largest first, until they add up to some bytes. */
  synchronized List<Block> takeWholeAllocations(long wanted) {
    List<Block> taken = new ArrayList<>();
    long sum = 0;
    for (Block block : blocks.descendingMap().values()) {
      if (sum >= wanted) {
        break;
      }
      if (block.isWholeAllocation()) {
        taken.add(block);
        sum += block.capacity;
      }
    }
    taken.forEach(this::remove);
    return taken;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under this object's lock.
  private void insert(Block block) {
    block.free = true;
    blocks.put(Key.of(block), block);
    bytes += block.capacity;
    if ((block.below != null && block.below.free) || (block.above != null && block.above.free)) {
      unmerged.add(block);
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate")
  private Block remove(Block block) {
    block.free = false;
    blocks.remove(Key.of(block));
    unmerged.remove(block);
    bytes -= block.capacity;
    return block;
  }
}
