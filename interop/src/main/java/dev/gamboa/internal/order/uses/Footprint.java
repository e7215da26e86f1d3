package dev.gamboa.internal.order.uses;

import java.util.Arrays;

/** The bytes that one operation reads and writes. It is rewritten in place, with no garbage. */
public final class Footprint {
  /** One range. */
  static final class Touch {
    Uses uses;
    long start;
    long end;
    boolean writes;

    private Touch(Uses uses) {
      this.uses = uses;
    }

    private boolean covers(Touch other) {
      return uses == other.uses
          && start <= other.start
          && end >= other.end
          && (writes || !other.writes);
    }
  }

  private Touch[] touches = {};
  private int count;

  /** It has its memory mapped, and meanwhile nothing else may use any of that. */
  boolean exclusive;

  /** The operation has more memory than is listed here. */
  boolean partial;

  public Footprint() {}

  /** Notes memory that is exempt from ordering, but may still need readying for each use. */
  public void addUnordered() {
    partial = true;
  }

  public void add(Uses uses, long start, long bytes, boolean writes) {
    if (count == touches.length) {
      touches = Arrays.copyOf(touches, 2 * count + 2);
      Arrays.setAll(touches, i -> i < count ? touches[i] : new Touch(uses));
    }
    Touch touch = touches[count++];
    // Storing the same reference again would cost a fence in the garbage collector's barrier.
    if (touch.uses != uses) {
      touch.uses = uses;
    }
    touch.start = start;
    touch.end = start + bytes;
    touch.writes = writes;
  }

  public void excludeOthers() {
    exclusive = true;
  }

  Footprint cleared() {
    count = 0;
    exclusive = false;
    partial = false;
    return this;
  }

  int size() {
    return count;
  }

  Touch get(int index) {
    return touches[index];
  }

  boolean isPrivateTo(Progress stream) {
    for (int i = 0; i < count; i++) {
      if (!touches[i].uses.isPrivateTo(stream)) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether all that has to wait for another operation has to wait for this one too. */
  boolean covers(Footprint other) {
    for (int i = 0; i < other.count; i++) {
      // The same index first, since an operation is often the one before it over again.
      boolean covered = i < count && touches[i].covers(other.touches[i]);
      for (int j = 0; j < count && !covered; j++) {
        covered = touches[j].covers(other.touches[i]);
      }
      if (!covered) {
        return false;
      }
    }
    return true;
  }

  boolean clashesWith(Touch other) {
    for (int i = 0; i < count; i++) {
      Touch own = touches[i];
      boolean overlaps = own.start < other.end && other.start < own.end;
      if (own.uses == other.uses && (exclusive || (overlaps && (own.writes || other.writes)))) {
        return true;
      }
    }
    return false;
  }
}
