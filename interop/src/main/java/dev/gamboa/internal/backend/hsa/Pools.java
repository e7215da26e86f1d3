package dev.gamboa.internal.backend.hsa;

import static dev.gamboa.internal.backend.hsa.HsaStatus.check;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The memory pools that one GPU uses, chosen by their properties.
 *
 * @param device its own memory
 * @param host fine-grained host memory, which both sides see without a flush
 * @param kernarg host memory for kernel arguments
 * @param groupBytes the local memory of a group
 */
record Pools(Pool device, Pool host, Pool kernarg, long groupBytes) {
  /** An {@code hsa_amd_memory_pool_t}, as one GPU sees it. */
  record Pool(MemorySegment handle, Agent gpu) {
    long info(int attribute) {
      return Handles.query(
          "hsa_amd_memory_pool_get_info",
          cell -> Hsa.hsa_amd_memory_pool_get_info(handle, attribute, cell));
    }

    long size() {
      return info(Hsa.HSA_AMD_MEMORY_POOL_INFO_SIZE());
    }

    private boolean isIn(int segment) {
      return info(Hsa.HSA_AMD_MEMORY_POOL_INFO_SEGMENT()) == segment;
    }

    private boolean has(int flag) {
      return (info(Hsa.HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS()) & flag) != 0;
    }

    private long access() {
      int attribute = Hsa.HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS();
      return Handles.query(
          "hsa_amd_agent_memory_pool_get_info",
          cell -> Hsa.hsa_amd_agent_memory_pool_get_info(gpu.handle(), handle, attribute, cell));
    }

    private boolean isUsable() {
      return isIn(Hsa.HSA_AMD_SEGMENT_GLOBAL())
          && info(Hsa.HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED()) != 0
          && size() > 0
          && access() != Hsa.HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED();
    }

    /** Allocates memory that the GPU and the pool's own agent can reach. */
    long allocate(long bytes) {
      boolean needsGrant = access() != Hsa.HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT();
      long address =
          Handles.query("hsa_amd_memory_pool_allocate", cell -> allocateInto(cell, bytes));
      if (needsGrant) {
        Undo.ifFails(() -> grantAccess(address), () -> free(address));
      }
      return address;
    }

    private int allocateInto(MemorySegment cell, long bytes) {
      int status = Hsa.hsa_amd_memory_pool_allocate(handle, bytes, 0, cell);
      // The pool allows allocation, so this can only mean more than it could ever give.
      if (status == Hsa.HSA_STATUS_ERROR_INVALID_ALLOCATION()) {
        throw new DeviceOutOfMemoryException(
            ForeignRuntime.HSA, "hsa_amd_memory_pool_allocate", status, HsaStatus.name(status), "");
      }
      return status;
    }

    private void grantAccess(long address) {
      MemorySegment agents = Scratch.ofThread().copyFrom(gpu.handle());
      check(
          Hsa.hsa_amd_agents_allow_access(
              1, agents, MemorySegment.NULL, MemorySegment.ofAddress(address)),
          "hsa_amd_agents_allow_access");
    }
  }

  static Pools choose(Agent gpu, List<Agent> processors) {
    List<Pool> own = poolsOf(List.of(gpu), gpu);
    List<Pool> ofHost = poolsOf(processors, gpu);
    int kernarg = Hsa.HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT();
    int fine = Hsa.HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED();
    int coarse = Hsa.HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED();
    // Kernarg memory is fine-grained too, but uncached.
    Pool host =
        find(ofHost, pool -> pool.has(fine) && !pool.has(kernarg))
            .or(() -> find(ofHost, pool -> pool.has(fine)))
            .orElseThrow(() -> missing(gpu, "fine-grained host"));
    return new Pools(
        // An integrated GPU may have no memory of its own.
        find(own, pool -> pool.has(coarse)).or(() -> find(own, _ -> true)).orElse(host),
        host,
        find(ofHost, pool -> pool.has(kernarg)).orElseThrow(() -> missing(gpu, "kernarg")),
        own.stream()
            .filter(pool -> pool.isIn(Hsa.HSA_AMD_SEGMENT_GROUP()))
            .findFirst()
            .orElseThrow(() -> missing(gpu, "group"))
            .size());
  }

  private static List<Pool> poolsOf(List<Agent> owners, Agent gpu) {
    return owners.stream()
        .flatMap(owner -> owner.pools().stream())
        .map(handle -> new Pool(handle, gpu))
        .toList();
  }

  private static Optional<Pool> find(List<Pool> pools, Predicate<Pool> wanted) {
    return pools.stream().filter(Pool::isUsable).filter(wanted).findFirst();
  }

  private static UnavailableException missing(Agent gpu, String kind) {
    return new UnavailableException(
        ForeignRuntime.HSA,
        gpu.text(Hsa.HSA_AGENT_INFO_NAME()) + " can reach no pool of " + kind + " memory");
  }

  static void free(long address) {
    check(
        Hsa.hsa_amd_memory_pool_free(MemorySegment.ofAddress(address)), "hsa_amd_memory_pool_free");
  }
}
