package dev.gamboa.offload;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.internal.runtime.Core;
import dev.gamboa.internal.support.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * OpenMP's mapping rules, applied to a device's present table through one stream. Each construct
 * does all that can fail before it changes a count or a byte of the host's.
 */
final class DataEnvironment {
  /**
   * A mapping and the entry that it fell in.
   *
   * @param entry null if it is absent, and always on the host
   */
  record Item(Mapping mapping, @Nullable Entry entry) {}

  private final DeviceStream stream;
  private final PresentTable table;

  DataEnvironment(DeviceStream stream) {
    this.stream = stream;
    this.table = PresentTable.of(stream.device());
  }

  private @Nullable Entry overlapping(HostRange range) {
    Entry entry = table.overlapping(range);
    if (entry != null || range.array() != null) {
      return entry;
    }
    SharedBuffer shared = Core.sharedOverlapping(stream.device(), range.start(), range.reach());
    return shared == null ? null : new Entry(shared.segment(), shared, true);
  }

  private @Nullable Entry find(Mapping mapping) {
    if (!mapping.onlyReleases() && !mapping.segment.scope().isAlive()) {
      throw new IllegalStateException("Cannot map " + mapping + ": its arena is closed");
    }
    if (stream.device().isHost()) {
      return null;
    }
    Entry entry = overlapping(mapping.range);
    if (entry == null) {
      if (mapping.mustBePresent) {
        throw new IllegalStateException(mapping.range + " is not present on " + stream.device());
      }
    } else if (!entry.scope.isAlive() && !mapping.onlyReleases()) {
      throw new IllegalStateException(
          "Cannot map %s: it overlaps %s, which is still mapped though its arena has closed; remove that with Mapping.delete"
              .formatted(mapping, entry.range));
    } else if (!entry.range.holds(mapping.range)) {
      throw new IllegalArgumentException(
          "Cannot map %s: it partly overlaps %s, which is %s"
              .formatted(
                  mapping, entry.range, entry.shared ? "a shared buffer" : "already mapped"));
    }
    return entry;
  }

  private List<Item> findAll(List<Mapping> mappings) {
    return mappings.stream().map(mapping -> new Item(mapping, find(mapping))).toList();
  }

  /** Returns the entry that holds all of a range. */
  @Nullable Entry holding(HostRange range) {
    synchronized (table) {
      Entry entry = overlapping(range);
      return entry != null && entry.range.holds(range) && entry.scope.isAlive() ? entry : null;
    }
  }

  /** Returns a mapping's device memory, or null if it is absent. */
  @Nullable DeviceBuffer mapped(Mapping mapping) {
    synchronized (table) {
      Entry entry = find(mapping);
      return entry == null ? null : entry.slice(mapping.range);
    }
  }

  /**
   * Enters a construct, and returns its items in the order given.
   *
   * @param allocates false to leave what is absent alone
   */
  List<Item> enter(List<Mapping> mappings, boolean allocates) {
    synchronized (table) {
      // First, so that "present" is not satisfied by this construct's own allocations.
      List<Item> items = findAll(mappings);
      Set<Entry> created = new HashSet<>();
      try {
        if (allocates && !stream.device().isHost()) {
          allocateAbsent(mappings, created);
          items = findAll(mappings);
        }
        copyIn(items, item -> item.mapping.always || created.contains(item.entry));
      } catch (RuntimeException | Error e) {
        created.forEach(table::remove);
        throw e;
      }
      counted(items).forEach(entry -> entry.count++);
      return items;
    }
  }

  /** The largest first, so that an item inside another shares its entry whatever their order. */
  private void allocateAbsent(List<Mapping> mappings, Set<Entry> created) {
    List<Mapping> bySize = new ArrayList<>(mappings);
    bySize.sort(Comparator.comparingLong(mapping -> -mapping.range.size()));
    for (Mapping mapping : bySize) {
      if (mapping.range.size() > 0 && find(mapping) == null) {
        Entry entry = new Entry(mapping.segment, stream.allocate(mapping.range.size()), false);
        table.add(entry);
        created.add(entry);
      }
    }
  }

  private void copyIn(List<Item> items, Predicate<Item> due) {
    for (Item item : copies(items, item -> item.mapping.copiesIn() && due.test(item))) {
      stream.copy(item.mapping.segment, requireNonNull(item.entry).slice(item.mapping.range));
    }
  }

  private static List<Item> copies(List<Item> items, Predicate<Item> due) {
    return items.stream()
        .filter(item -> item.entry != null && !item.entry.shared && item.mapping.range.size() > 0)
        .filter(due)
        .toList();
  }

  private static Set<Entry> counted(List<Item> items) {
    Set<Entry> entries = new LinkedHashSet<>();
    for (Item item : items) {
      if (item.entry != null && !item.entry.shared) {
        entries.add(item.entry);
      }
    }
    return entries;
  }

  /** Waits outside the lock if the host is going to read, so that other streams are not held up. */
  private void awaitIfHostReads(List<Mapping> mappings, boolean updates) {
    boolean reads = false;
    for (Mapping mapping : mappings) {
      synchronized (table) {
        reads |= followWriters(mapping, updates) || mapping.copiesOut();
      }
    }
    if (reads) {
      stream.synchronize();
    }
  }

  /** Returns whether the host is about to read a range that is present. */
  private boolean followWriters(Mapping mapping, boolean updates) {
    Entry entry = holding(mapping.range);
    if (entry == null
        || !(entry.shared
            || (mapping.copiesOut() && (updates || mapping.always || entry.count == 1)))) {
      return false;
    }
    Core.follow(stream, entry.slice(mapping.range).asReadOnly());
    return true;
  }

  void exit(List<Mapping> mappings) {
    awaitIfHostReads(mappings, false);
    synchronized (table) {
      leave(findAll(mappings), true);
    }
  }

  /** Leaves a construct that {@link #enter} began, first waiting if the host is going to read. */
  void close(List<Item> items) {
    awaitIfHostReads(items.stream().map(Item::mapping).toList(), false);
    closeNow(items, true);
  }

  /**
   * Leaves a construct that {@link #enter} began. Entries deleted meanwhile are passed over.
   *
   * @param copiesBack false to undo the construct
   */
  void closeNow(List<Item> items, boolean copiesBack) {
    synchronized (table) {
      leave(
          items.stream().filter(item -> item.entry != null && item.entry.count > 0).toList(),
          copiesBack);
    }
  }

  private void leave(List<Item> items, boolean copiesBack) {
    Set<Entry> ending =
        counted(items.stream().filter(item -> item.mapping.type == Mapping.Type.DELETE).toList());
    counted(items).stream().filter(entry -> entry.count == 1).forEach(ending::add);
    if (copiesBack) {
      copyOut(
          copies(
              items,
              item ->
                  item.mapping.copiesOut()
                      && (item.mapping.always || ending.contains(item.entry))));
    }
    counted(items).forEach(entry -> entry.count--);
    ending.forEach(table::remove);
  }

  /** Brings everything to the host before any of it lands, so that a failure changes nothing. */
  private void copyOut(List<Item> items) {
    try (Arena arena = Arena.ofConfined()) {
      List<MemorySegment> arrived = new ArrayList<>();
      for (Item item : items) {
        checkWritable(item.mapping);
        Entry entry = requireNonNull(item.entry);
        arrived.add(arena.allocate(item.mapping.range.size()));
        stream.copy(entry.slice(item.mapping.range), arrived.getLast());
      }
      for (int i = 0; i < items.size(); i++) {
        MemorySegment target = items.get(i).mapping.segment;
        Segments.copy(arrived.get(i), 0, target, 0, target.byteSize());
      }
    }
  }

  private static void checkWritable(Mapping mapping) {
    if (!mapping.segment.scope().isAlive()) {
      throw new IllegalStateException(
          "Cannot copy back " + mapping + ": its arena has closed; remove it with Mapping.delete");
    }
    if (!mapping.segment.isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException(
          "Cannot copy back " + mapping + ": its arena is another thread's");
    }
  }

  void update(List<Mapping> mappings) {
    awaitIfHostReads(mappings.stream().filter(Mapping::copiesOut).toList(), true);
    synchronized (table) {
      List<Item> items = findAll(mappings);
      copyIn(items, _ -> true);
      copyOut(copies(items, item -> item.mapping.copiesOut()));
    }
  }
}
