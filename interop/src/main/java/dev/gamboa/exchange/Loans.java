package dev.gamboa.exchange;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.internal.runtime.Core;
import dev.gamboa.internal.support.Daemons;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What consumers hold of ours, each under a key that its release callback can find. */
final class Loans {
  /** A release may wait for a stream or for Python's lock; beyond this many, the rest queue. */
  private static final int RELEASE_THREADS = 8;

  private static final Executor RELEASES = Daemons.pool("gamboa-exchange-", RELEASE_THREADS);

  /** The shared memory that is on loan, by loan. It may come back to us under its host address. */
  private static final Map<Object, List<SharedBuffer>> SHARED = new ConcurrentHashMap<>();

  private record Loan(Object description, Runnable release) {}

  private final Map<Long, Loan> live = new ConcurrentHashMap<>();

  /**
   * @param description the native memory that the consumer reads, kept reachable until the end
   */
  void begin(long key, Object description, List<DeviceBuffer> buffers, Runnable release) {
    buffers.forEach(Core::markExported);
    List<SharedBuffer> shared =
        buffers.stream()
            .filter(SharedBuffer.class::isInstance)
            .map(SharedBuffer.class::cast)
            .toList();
    if (!shared.isEmpty()) {
      SHARED.put(description, shared);
    }
    live.put(key, new Loan(description, release));
  }

  /** Returns the part of a shared buffer on loan that is at these host addresses, if one is. */
  static @Nullable SharedBuffer sharedAt(long address, long byteSize) {
    for (List<SharedBuffer> loan : SHARED.values()) {
      for (SharedBuffer buffer : loan) {
        long offset = address - buffer.segment().address();
        if (offset >= 0 && byteSize <= buffer.byteSize() - offset) {
          return buffer.slice(offset, byteSize);
        }
      }
    }
    return null;
  }

  /** Starts the release on another thread. Does nothing a second time. */
  void end(long key) {
    Loan loan = live.remove(key);
    if (loan != null) {
      SHARED.remove(loan.description);
      RELEASES.execute(loan.release);
    }
  }
}
