/* Memory pools, and who may use what comes from them. */
#pragma once
#include "agent.h"

enum {
    KERNARG = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT,
    FINE = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED,
    COARSE = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED,
    GRANULE = 4096,
};

struct pool {
    int agent;
    hsa_amd_segment_t segment;
    unsigned flags;
    bool allocates;
};

int pool_resolve(hsa_amd_memory_pool_t handle, const struct pool **pool);
hsa_amd_memory_pool_access_t pool_access(const struct pool *pool, int agent);

/* Memory from HIP lies in the pool that the real HIP would take it from. */
const struct pool *pool_of(const struct allocation *allocation);

/* NULL stands for pageable memory. */
bool agent_reaches(int agent, const struct allocation *allocation);
