package dev.gamboa.offload;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The disjoint host ranges that have a copy on one device. Look-up is logarithmic. Its monitor is
 * held across a whole construct, copies included, so that no thread sees half of one.
 */
final class PresentTable {
  private static final Map<Device, PresentTable> OF_DEVICE = new WeakHashMap<>();
  private static final Object NATIVE = new Object();

  private final IdentityHashMap<Object, NavigableMap<Long, Entry>> byArray =
      new IdentityHashMap<>();

  static synchronized PresentTable of(Device device) {
    return OF_DEVICE.computeIfAbsent(device, _ -> new PresentTable());
  }

  private static Object space(HostRange range) {
    return Objects.requireNonNullElse(range.array(), NATIVE);
  }

  /** Returns an entry that has some of the range. */
  @Nullable Entry overlapping(HostRange range) {
    NavigableMap<Long, Entry> entries = byArray.get(space(range));
    Map.Entry<Long, Entry> before = entries == null ? null : entries.lowerEntry(range.reach());
    return before != null && before.getValue().range.end() > range.start()
        ? before.getValue()
        : null;
  }

  void add(Entry entry) {
    byArray
        .computeIfAbsent(space(entry.range), _ -> new TreeMap<>())
        .put(entry.range.start(), entry);
  }

  /** Removes an entry and frees its memory, behind any work that uses it. */
  void remove(Entry entry) {
    NavigableMap<Long, Entry> entries = requireNonNull(byArray.get(space(entry.range)));
    entries.remove(entry.range.start());
    if (entries.isEmpty()) {
      byArray.remove(space(entry.range));
    }
    entry.count = 0;
    entry.buffer.close();
  }
}
