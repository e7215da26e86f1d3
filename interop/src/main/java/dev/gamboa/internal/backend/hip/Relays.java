package dev.gamboa.internal.backend.hip;

import dev.gamboa.internal.spi.StreamOrigin;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;

/**
 * Streams of our own, through which the events of adopted streams pass. Whenever HIP is asked about
 * an event it looks at the event's stream, which its owner may have destroyed by then, or be
 * capturing. All methods need the device entered.
 */
final class Relays {
  /** With more adopted streams in turn than this, an event may wait for another stream's work. */
  private static final int MAX_RELAYS = 8;

  private final HipDriver driver;

  /** By the stream that each served last, the least recently used first. */
  private final SequencedMap<Long, MemorySegment> relays = new LinkedHashMap<>();

  /** The live events that have been on a relay. */
  private final Set<Long> events = new HashSet<>();

  Relays(HipDriver driver) {
    this.driver = driver;
  }

  /** Moves an event that has just been recorded on a stream to a relay, behind the same work. */
  synchronized void take(MemorySegment event, MemorySegment stream) {
    long source =
        stream.address() == StreamOrigin.PER_THREAD_STREAM
            ? -Thread.currentThread().threadId()
            : stream.address();
    MemorySegment relay = relays.get(source);
    if (relay == null) {
      relay =
          relays.size() < MAX_RELAYS ? driver.createRelay() : relays.pollFirstEntry().getValue();
    }
    relays.putLast(source, relay);
    events.add(event.address());
    driver.waitForEvent(relay, event);
    driver.recordEvent(event, relay);
  }

  /** Notes that an event is gone. The relays go with the last. */
  void forget(MemorySegment event) {
    List<MemorySegment> idle;
    synchronized (this) {
      if (!events.remove(event.address()) || !events.isEmpty()) {
        return;
      }
      idle = List.copyOf(relays.values());
      relays.clear();
    }
    idle.forEach(relay -> Undo.quietly(() -> driver.destroyStream(relay)));
  }
}
