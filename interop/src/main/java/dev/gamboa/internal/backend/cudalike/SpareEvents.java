package dev.gamboa.internal.backend.cudalike;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The events that adopted streams have left. An adoption may be too short to reuse its own. */
final class SpareEvents {
  /** About as many launches as a driver queues before it blocks. */
  private static final int MAX_EVENTS = 1024;

  private final ArrayDeque<MemorySegment> events = new ArrayDeque<>();

  synchronized @Nullable MemorySegment poll() {
    return events.poll();
  }

  synchronized boolean offer(MemorySegment event) {
    return events.size() < MAX_EVENTS && events.add(event);
  }
}
