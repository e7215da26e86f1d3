package dev.gamboa.internal.backend.hsa;

import dev.gamboa.bindings.hsa.hsa_queue_create$callback;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The one callback for every queue. Without it ROCr aborts the process when a queue fails. It runs
 * on a thread of the runtime, so it is never freed, cannot throw and only stores a status.
 */
final class QueueErrors {
  private static final List<Signals> LISTENERS = new CopyOnWriteArrayList<>();

  static final MemorySegment CALLBACK =
      hsa_queue_create$callback.allocate(QueueErrors::report, Arena.global());

  private QueueErrors() {}

  /** Returns the user data that leads the callback to an agent's signals. */
  static synchronized MemorySegment dataFor(Signals signals) {
    if (!LISTENERS.contains(signals)) {
      LISTENERS.add(signals);
    }
    return MemorySegment.ofAddress(LISTENERS.indexOf(signals));
  }

  private static void report(int status, MemorySegment queue, MemorySegment data) {
    try {
      LISTENERS.get((int) data.address()).queueStopped(status);
    } catch (Throwable e) {
      // Leaving an upcall, it would end the JVM.
    }
  }
}
