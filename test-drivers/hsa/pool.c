#include "pool.h"

#include <string.h>

#include "core/address_space.h"

_Static_assert((int)GRANULE == (int)PAGE_BYTES, "host memory is aligned to its pages");

/* What a client wants is never the first, and the first that looks like it does not allocate. */
#define POOLS_OF_CARD(card)                                                                        \
    {card, HSA_AMD_SEGMENT_GROUP, 0, false}, {card, HSA_AMD_SEGMENT_GLOBAL, COARSE, false},        \
        {card, HSA_AMD_SEGMENT_GLOBAL, FINE, true}, {card, HSA_AMD_SEGMENT_GLOBAL, COARSE, true}

static const struct pool pools[] = {
    {HOST, HSA_AMD_SEGMENT_GLOBAL, COARSE, true},
    {HOST, HSA_AMD_SEGMENT_GLOBAL, FINE | KERNARG, true},
    {HOST, HSA_AMD_SEGMENT_GLOBAL, FINE, true},
    POOLS_OF_CARD(0),
    POOLS_OF_CARD(1),
};

#define EACH(pool) (const struct pool *pool = pools; pool < pools + sizeof pools / sizeof *pools; pool++)

int pool_resolve(hsa_amd_memory_pool_t handle, const struct pool **found) {
    for EACH(pool) {
        *found = pool;
        if ((uintptr_t)pool == handle.handle) return HSA_STATUS_SUCCESS;
    }
    return violation(HSA_STATUS_ERROR_INVALID_MEMORY_POOL, "%#lx is no pool", handle.handle);
}

/* The cards have no large BAR, so the CPU never sees their memory. */
hsa_amd_memory_pool_access_t pool_access(const struct pool *pool, int agent) {
    if (agent == pool->agent) return HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT;
    bool possible = pool->agent == HOST || (agent != HOST && pool->allocates && cards_are_peers());
    return possible ? HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT
                    : HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
}

const struct pool *pool_of(const struct allocation *allocation) {
    if (allocation->pool) return allocation->pool;
    int agent = allocation->kind == MEMORY_DEVICE ? allocation->device : HOST;
    const struct pool *pool = pools;
    while (pool->agent != agent || !pool->allocates || pool->flags != (agent == HOST ? FINE : COARSE)) {
        pool++;
    }
    return pool;
}

bool agent_reaches(int agent, const struct allocation *allocation) {
    if (agent == HOST) return !allocation || allocation->kind != MEMORY_DEVICE;
    return allocation && memory_reachable_from(allocation, &(struct domain){.device = agent});
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(hsa_agent_t handle,
                                                hsa_status_t (*callback)(hsa_amd_memory_pool_t, void *),
                                                void *data) {
    ENTER();
    REQUIRE(callback);
    int agent;
    TRY(agent_resolve(handle, &agent));
    for EACH(pool) {
        if (pool->agent != agent) continue;
        TRY(UNLOCKED(callback((hsa_amd_memory_pool_t){(uintptr_t)pool}, data)));
    }
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t handle,
                                          hsa_amd_memory_pool_info_t attribute, void *value) {
    ENTER();
    REQUIRE(value);
    const struct pool *pool;
    TRY(pool_resolve(handle, &pool));
    bool host = pool->agent == HOST;
    size_t most = !pool->allocates ? 0 : host ? HOST_MEMORY_BYTES : DEVICE_MEMORY_BYTES;
    size_t granule = pool->allocates ? GRANULE : 0;
    switch (attribute) {
        ANSWER(HSA_AMD_MEMORY_POOL_INFO_SEGMENT, hsa_amd_segment_t, pool->segment);
        ANSWER(HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, uint32_t, pool->flags);
        ANSWER(HSA_AMD_MEMORY_POOL_INFO_SIZE, size_t,
               pool->segment == HSA_AMD_SEGMENT_GROUP ? GROUP_MEMORY_BYTES : most);
        ANSWER(HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED, bool, pool->allocates);
        ANSWER(HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE, size_t, granule);
        ANSWER(HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_REC_GRANULE, size_t, granule);
        ANSWER(HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT, size_t,
               host ? GRANULE : DEVICE_ALIGNMENT);
        ANSWER(HSA_AMD_MEMORY_POOL_INFO_ACCESSIBLE_BY_ALL, bool, host);
        ANSWER(HSA_AMD_MEMORY_POOL_INFO_ALLOC_MAX_SIZE, size_t, most);
        ANSWER(HSA_AMD_MEMORY_POOL_INFO_LOCATION, hsa_amd_memory_pool_location_t,
               host ? HSA_AMD_MEMORY_POOL_LOCATION_CPU : HSA_AMD_MEMORY_POOL_LOCATION_GPU);
    default: return unknown_attribute(attribute);
    }
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent_to_ask, hsa_amd_memory_pool_t handle,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void *value) {
    ENTER();
    REQUIRE(value);
    int agent;
    const struct pool *pool;
    TRY(agent_resolve(agent_to_ask, &agent));
    TRY(pool_resolve(handle, &pool));
    hsa_amd_memory_pool_access_t access = pool_access(pool, agent);
    switch (attribute) {
        ANSWER(HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, hsa_amd_memory_pool_access_t, access);
        ANSWER(HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS, uint32_t,
               access == HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT);
    default: return unknown_attribute(attribute);
    }
}
