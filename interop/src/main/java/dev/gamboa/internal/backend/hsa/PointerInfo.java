package dev.gamboa.internal.backend.hsa;

import static dev.gamboa.internal.backend.hsa.HsaStatus.check;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.bindings.hsa.hsa_amd_pointer_info$alloc;
import dev.gamboa.bindings.hsa.hsa_amd_pointer_info_t;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** What ROCr knows of the address last asked about. Reused, so that a copy makes no garbage. */
final class PointerInfo {
  private static final int MAX_AGENTS = 1024;
  private final MemorySegment info = hsa_amd_pointer_info_t.allocate(Arena.ofAuto());

  PointerInfo ask(long address) {
    ask(address, MemorySegment.NULL, MemorySegment.NULL, MemorySegment.NULL);
    return this;
  }

  private void ask(long address, MemorySegment allocator, MemorySegment count, MemorySegment list) {
    hsa_amd_pointer_info_t.size(info, (int) info.byteSize());
    int status =
        Hsa.hsa_amd_pointer_info(MemorySegment.ofAddress(address), info, allocator, count, list);
    check(status, "hsa_amd_pointer_info");
  }

  /** Asks too, and returns the handles of the agents that may use the address. */
  long[] askForAgents(long address) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment agents = arena.allocate(JAVA_LONG, MAX_AGENTS);
      MemorySegment count = arena.allocate(JAVA_INT);
      MemorySegment allocator =
          hsa_amd_pointer_info$alloc.allocate(
              bytes -> bytes <= agents.byteSize() ? agents : MemorySegment.NULL, arena);
      ask(address, allocator, count, arena.allocate(ADDRESS));
      return Arrays.copyOf(agents.toArray(JAVA_LONG), count.get(JAVA_INT, 0));
    }
  }

  boolean isFromPool() {
    return hsa_amd_pointer_info_t.type(info) == Hsa.HSA_EXT_POINTER_TYPE_HSA();
  }

  boolean isLocked() {
    return hsa_amd_pointer_info_t.type(info) == Hsa.HSA_EXT_POINTER_TYPE_LOCKED();
  }

  /** Managed memory is unknown to ROCr, as are locks where the kernel shares the address space. */
  boolean isOnHost(List<Agent> processors) {
    if (isLocked() || hsa_amd_pointer_info_t.type(info) == Hsa.HSA_EXT_POINTER_TYPE_UNKNOWN()) {
      return true;
    }
    long owner = info.get(JAVA_LONG, hsa_amd_pointer_info_t.agentOwner$offset());
    for (int i = 0; i < processors.size(); i++) {
      if (Handles.valueOf(processors.get(i).handle()) == owner) {
        return true;
      }
    }
    return false;
  }

  long hostStart() {
    return hsa_amd_pointer_info_t.hostBaseAddress(info).address();
  }

  long agentStart() {
    return hsa_amd_pointer_info_t.agentBaseAddress(info).address();
  }

  long byteSize() {
    return hsa_amd_pointer_info_t.sizeInBytes(info);
  }
}
