package dev.gamboa.internal.order.uses;

import java.util.Arrays;

/** Sorted ranges of bytes that do not overlap, each with the position of its last use. */
final class Ranges {
  /** Past this many unfinished ranges, neighbours are joined. That can only add a wait. */
  private static final int MAX_RANGES = 4096;

  private long[] starts = new long[4];
  private long[] ends = new long[4];
  private long[] positions = new long[4];
  private int count;

  void clear() {
    count = 0;
  }

  private int firstEndingAfter(long address) {
    int found = Arrays.binarySearch(ends, 0, count, address);
    return found >= 0 ? found + 1 : ~found;
  }

  /** Returns the last position that used any of these bytes, or 0. */
  long latestIn(long start, long end) {
    long latest = 0;
    for (int i = firstEndingAfter(start); i < count && starts[i] < end; i++) {
      latest = Math.max(latest, positions[i]);
    }
    return latest;
  }

  void put(long start, long end, long position, Progress progress) {
    if (count == 1 && starts[0] == start && ends[0] == end) {
      positions[0] = position;
      return;
    }
    if (count + 2 > starts.length) {
      makeRoom(progress);
    }
    int first = firstEndingAfter(start);
    int last = first;
    while (last < count && starts[last] < end) {
      last++;
    }
    // A range that sticks out at either side keeps that part.
    int head = first < last && starts[first] < start ? 1 : 0;
    int tail = first < last && ends[last - 1] > end ? 1 : 0;
    move(last - tail, first + head + 1);
    if (head > 0) {
      ends[first] = start;
    }
    if (tail > 0) {
      starts[first + head + 1] = end;
    }
    set(first + head, start, end, position);
  }

  private void set(int index, long start, long end, long position) {
    starts[index] = start;
    ends[index] = end;
    positions[index] = position;
  }

  private void move(int from, int to) {
    if (from != to) {
      System.arraycopy(starts, from, starts, to, count - from);
      System.arraycopy(ends, from, ends, to, count - from);
      System.arraycopy(positions, from, positions, to, count - from);
      count += to - from;
    }
  }

  private void makeRoom(Progress progress) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (!progress.hasReached(positions[i])) {
        set(kept++, starts[i], ends[i], positions[i]);
      }
    }
    count = kept;
    if (count > MAX_RANGES) {
      for (int i = 0; i < kept; i += 2) {
        int next = Math.min(i + 1, kept - 1);
        set(i / 2, starts[i], ends[next], Math.max(positions[i], positions[next]));
      }
      count = Math.ceilDiv(kept, 2);
    } else if (count > starts.length / 2) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
      ends = Arrays.copyOf(ends, starts.length);
      positions = Arrays.copyOf(positions, starts.length);
    }
  }
}
