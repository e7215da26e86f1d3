package dev.gamboa.internal.backend.hsa;

import static dev.gamboa.internal.backend.hsa.HsaStatus.check;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.hsa.Hsa;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.Validate;

/**
 * Makes the caller's host memory reachable for a GPU. What ROCr has from someone else is borrowed.
 * Our own locks are counted for the whole process, or one card would borrow another's and lose it.
 */
final class HostLocks {
  /** A range as a GPU sees it, and what gives that up. */
  record Hold(long address, Runnable release) {}

  /** ROCr finds a lock by its start alone, so those that begin together have to end together. */
  private static final class Locks {
    long bytes;
    long agentStart;
    int count;
    int holders;
  }

  private static final Map<Long, Locks> OWN = new HashMap<>();

  private HostLocks() {}

  static synchronized Hold hold(Agent gpu, MemorySegment segment) {
    PointerInfo info = new PointerInfo();
    long[] agents = info.askForAgents(segment.address());
    boolean foreign = info.isFromPool() || (info.isLocked() && !OWN.containsKey(info.hostStart()));
    return foreign ? borrow(gpu, segment, info, agents) : lock(segment);
  }

  private static Hold borrow(Agent gpu, MemorySegment segment, PointerInfo info, long[] agents) {
    long offset = segment.address() - info.hostStart();
    Validate.isTrue(
        offset >= 0 && segment.byteSize() <= info.byteSize() - offset,
        "Cannot register [%#x, %#x): ROCr already has a part of it, [%#x, %#x)",
        segment.address(),
        segment.address() + segment.byteSize(),
        info.hostStart(),
        info.hostStart() + info.byteSize());
    long own = Handles.valueOf(gpu.handle());
    if (!ArrayUtils.contains(agents, own)) {
      Validate.isTrue(
          info.isFromPool(),
          "Cannot register %#x: its owner has locked it for other cards only",
          segment.address());
      // A new list replaces the owner's.
      allow(ArrayUtils.add(agents, own), info.agentStart());
    }
    return new Hold(info.agentStart() + offset, () -> {});
  }

  private static void allow(long[] agents, long start) {
    try (Arena arena = Arena.ofConfined()) {
      check(
          Hsa.hsa_amd_agents_allow_access(
              agents.length,
              arena.allocateFrom(JAVA_LONG, agents),
              MemorySegment.NULL,
              MemorySegment.ofAddress(start)),
          "hsa_amd_agents_allow_access");
    }
  }

  /** Locks for every agent, so that one lock serves each card that registers the range. */
  private static Hold lock(MemorySegment segment) {
    long start = segment.address();
    long bytes = segment.byteSize();
    Locks locks = OWN.getOrDefault(start, new Locks());
    if (bytes > locks.bytes) {
      locks.agentStart =
          Handles.query(
              "hsa_amd_memory_lock",
              cell -> Hsa.hsa_amd_memory_lock(segment, bytes, MemorySegment.NULL, 0, cell));
      locks.bytes = bytes;
      locks.count++;
    }
    locks.holders++;
    OWN.put(start, locks);
    return new Hold(locks.agentStart, () -> unlock(start, locks));
  }

  private static synchronized void unlock(long start, Locks locks) {
    for (; locks.holders == 1 && locks.count > 0; locks.count--) {
      check(Hsa.hsa_amd_memory_unlock(MemorySegment.ofAddress(start)), "hsa_amd_memory_unlock");
      // Should the next fail, nobody may take the rest for a lock of this size.
      locks.bytes = 0;
    }
    if (--locks.holders == 0) {
      OWN.remove(start);
    }
  }
}
