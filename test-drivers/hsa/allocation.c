/* Allocating, locking and freeing, access lists, and questions about addresses. Nothing here waits. */
#include <string.h>

#include "core/address_space.h"
#include "engine.h"
#include "pool.h"

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t handle, size_t size, uint32_t flags,
                                          void **pointer) {
    ENTER();
    REQUIRE(pointer && size > 0 && flags == 0);
    const struct pool *pool;
    TRY(pool_resolve(handle, &pool));
    if (!pool->allocates) {
        return violation(HSA_STATUS_ERROR_INVALID_ALLOCATION, "the pool allows no allocation");
    }
    bool host = pool->agent == HOST;
    /* More than the pool could ever hold is another error than more than it has left. */
    if (size > (host ? HOST_MEMORY_BYTES : DEVICE_MEMORY_BYTES)) {
        return HSA_STATUS_ERROR_INVALID_ALLOCATION;
    }
    struct allocation *allocation = memory_allocate(host ? MEMORY_PINNED : MEMORY_DEVICE,
                                                    (size + GRANULE - 1) / GRANULE * GRANULE,
                                                    host ? 0 : pool->agent, &runtime);
    if (!allocation) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    allocation->pool = pool;
    allocation->portable = false;
    allocation->granted = 1u << pool->agent;
    *pointer = (void *)allocation->base;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_free(void *pointer) {
    ENTER();
    if (!pointer) return HSA_STATUS_SUCCESS;
    engines_await_dropped_work();
    struct allocation *allocation = memory_at((uintptr_t)pointer);
    if (!allocation) return violation(BAD_ARGUMENT, "%p was not allocated", pointer);
    const char *problem = memory_free_problem(allocation, (uintptr_t)pointer,
                                              KIND(MEMORY_DEVICE) | KIND(MEMORY_PINNED), true);
    if (problem) return violation(BAD_ARGUMENT, "%s %s", object_label(&allocation->object), problem);
    memory_free(allocation);
    return HSA_STATUS_SUCCESS;
}

/* The list replaces the last one; only the pool's own agent stays. */
hsa_status_t hsa_amd_agents_allow_access(uint32_t count, const hsa_agent_t *agents,
                                         const uint32_t *flags, const void *pointer) {
    ENTER();
    REQUIRE(count > 0 && !flags);
    unsigned set;
    TRY(agents_resolve(agents, count, &set));
    struct allocation *allocation = memory_at((uintptr_t)pointer);
    if (!memory_is_live(allocation) || allocation->base != (uintptr_t)pointer ||
        allocation->kind == MEMORY_REGISTERED) {
        return violation(BAD_ARGUMENT, "%p is not the start of memory from a pool", pointer);
    }
    const struct pool *pool = pool_of(allocation);
    for (int agent = 0; agent <= HOST; agent++) {
        if (set >> agent & 1 && pool_access(pool, agent) == HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED) {
            return violation(BAD_ARGUMENT, "an agent of the list may never access %s",
                             object_label(&allocation->object));
        }
    }
    allocation->portable = false;
    allocation->granted = set | 1u << pool->agent;
    return HSA_STATUS_SUCCESS;
}

static int lock_pages(void *pointer, size_t size, const hsa_agent_t *agents, int count,
                      const struct pool *pool, void **agent_pointer) {
    REQUIRE(pointer && size > 0 && agent_pointer);
    REQUIRE(count >= 0 && (count > 0) == (agents != NULL));
    unsigned set;
    TRY(agents_resolve(agents, count, &set));
    uintptr_t host = (uintptr_t)pointer;
    struct allocation *known = memory_at(host);
    if (memory_is_live(known) && known->kind == MEMORY_PINNED) {
        return violation(HSA_STATUS_ERROR, "%p is from a pool, and so cannot be locked", pointer);
    }
    if (host_accessible_bytes(host, true) < size) {
        /* A client cannot always know that a mapping is read-only. */
        if (host_accessible_bytes(host, false) >= size) return HSA_STATUS_ERROR;
        return violation(HSA_STATUS_ERROR, "%p (%zu bytes) is not mapped", pointer, size);
    }
    struct allocation *allocation = memory_register_alias(host, size, &runtime);
    if (!allocation) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    allocation->pool = pool ?: pool_of(allocation);
    allocation->granted = count ? set : EVERY_CARD;
    *agent_pointer = (void *)allocation->base;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock(void *pointer, size_t size, hsa_agent_t *agents, int count,
                                 void **agent_pointer) {
    ENTER();
    return lock_pages(pointer, size, agents, count, NULL, agent_pointer);
}

hsa_status_t hsa_amd_memory_lock_to_pool(void *pointer, size_t size, hsa_agent_t *agents, int count,
                                         hsa_amd_memory_pool_t handle, uint32_t flags,
                                         void **agent_pointer) {
    ENTER();
    REQUIRE(flags == 0);
    const struct pool *pool;
    TRY(pool_resolve(handle, &pool));
    if (pool->agent != HOST) {
        return violation(HSA_STATUS_ERROR_INVALID_MEMORY_POOL, "the pool is not the CPU's");
    }
    return lock_pages(pointer, size, agents, count, pool, agent_pointer);
}

hsa_status_t hsa_amd_memory_unlock(void *pointer) {
    ENTER();
    engines_await_dropped_work();
    uintptr_t host = (uintptr_t)pointer;
    for (struct allocation *alias = NULL; (alias = memory_alias_of(host, 1, alias));) {
        if (!alias->pool || alias->bytes != host) continue;
        memory_free(alias);
        return HSA_STATUS_SUCCESS;
    }
    return violation(HSA_STATUS_ERROR, "%p is not the host's address of a lock", pointer);
}

static hsa_amd_pointer_info_t describe(const struct allocation *allocation) {
    const struct pool *pool = pool_of(allocation);
    bool locked = allocation->kind == MEMORY_REGISTERED;
    return (hsa_amd_pointer_info_t){
        .type = locked ? HSA_EXT_POINTER_TYPE_LOCKED : HSA_EXT_POINTER_TYPE_HSA,
        .agentBaseAddress = (void *)allocation->base,
        .hostBaseAddress = pool->agent == HOST ? (void *)allocation->bytes : NULL,
        .sizeInBytes = allocation->size,
        .agentOwner = agent_handle(pool->agent),
        .global_flags = pool->flags,
    };
}

/* An unknown address is a fair question, hence no violation. */
hsa_status_t hsa_amd_pointer_info(const void *pointer, hsa_amd_pointer_info_t *info,
                                  void *(*allocate)(size_t), uint32_t *count, hsa_agent_t **agents) {
    ENTER();
    REQUIRE(pointer && info);
    REQUIRE(info->size >= offsetof(hsa_amd_pointer_info_t, userData));
    struct allocation *allocation = memory_at((uintptr_t)pointer);
    if (!allocation) allocation = memory_alias_of((uintptr_t)pointer, 1, NULL);
    hsa_amd_pointer_info_t known = {.type = HSA_EXT_POINTER_TYPE_UNKNOWN};
    if (memory_is_live(allocation)) known = describe(allocation);
    known.size = info->size < sizeof known ? info->size : sizeof known;
    memcpy(info, &known, known.size);
    if (!known.type || !allocate || !count || !agents) return HSA_STATUS_SUCCESS;

    hsa_agent_t list[HOST + 1];
    *count = 0;
    for (int agent = HOST; agent >= 0; agent--) {
        if (agent_reaches(agent, allocation)) list[(*count)++] = agent_handle(agent);
    }
    TRY(UNLOCKED((*agents = allocate(*count * sizeof *list)) ? 0 : HSA_STATUS_ERROR_OUT_OF_RESOURCES));
    memcpy(*agents, list, *count * sizeof *list);
    return HSA_STATUS_SUCCESS;
}
