/* How many blocks of a kernel a multiprocessor of sm_90 runs at once. Registers never limit it. */
#include "hardware.h"
#include "module.h"

enum { UNIT_THREADS = 2048, UNIT_BLOCKS = 32, UNIT_SHARED_BYTES = 228 << 10, WARP = 32 };
enum { RESERVED_SHARED_BYTES = 1024 };

/* A block that could not be launched gives 0, also for want of opting in to its shared memory. */
static int blocks_of(const struct function *function, int threads, size_t dynamic_bytes) {
    if (threads > function->max_threads || dynamic_bytes > (size_t)function->max_dynamic_shared) return 0;
    size_t shared = function->signature->static_shared_bytes + dynamic_bytes + RESERVED_SHARED_BYTES;
    int by_threads = UNIT_THREADS / WARP / ((threads + WARP - 1) / WARP);
    int by_memory = UNIT_SHARED_BYTES / shared;
    int blocks = by_threads < by_memory ? by_threads : by_memory;
    return blocks < UNIT_BLOCKS ? blocks : UNIT_BLOCKS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction handle, int threads,
                                                     size_t dynamic_bytes) {
    ENTER();
    REQUIRE(blocks && threads > 0);
    struct function *function;
    TRY(function_resolve(handle, &function));
    TRY(context_must_own(&function->object));
    *blocks = blocks_of(function, threads, dynamic_bytes);
    return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *grid, int *best, CUfunction handle,
                                          CUoccupancyB2DSize bytes_for, size_t dynamic_bytes, int limit) {
    ENTER();
    REQUIRE(grid && best && limit >= 0);
    if (bytes_for) return violation(CUDA_ERROR_NOT_SUPPORTED, "the test driver takes no callback");
    struct function *function;
    TRY(function_resolve(handle, &function));
    TRY(context_must_own(&function->object));
    int blocks = *best = 0;
    if (!limit || limit > function->max_threads) limit = function->max_threads;
    for (int threads = limit; threads > 0; threads = (threads - 1) / WARP * WARP) {
        int these = blocks_of(function, threads, dynamic_bytes);
        if (these * threads > blocks * *best) blocks = these, *best = threads;
    }
    *grid = blocks * MULTIPROCESSORS;
    return CUDA_SUCCESS;
}

#if POSED_VERSION >= 11080
CUresult cuOccupancyMaxActiveClusters(int *clusters, CUfunction handle, const CUlaunchConfig *config) {
    ENTER();
    REQUIRE(clusters && config && config->numAttrs == 1);
    REQUIRE(config->attrs->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
    struct function *function;
    TRY(function_resolve(handle, &function));
    TRY(context_must_own(&function->object));
    const CUlaunchAttributeValue *value = &config->attrs->value;
    int size = value->clusterDim.x * value->clusterDim.y * value->clusterDim.z;
    int threads = config->blockDimX * config->blockDimY * config->blockDimZ;
    REQUIRE(size > 0 && threads > 0);
    *clusters = blocks_of(function, threads, config->sharedMemBytes) * GROUPED_MULTIPROCESSORS / size;
    return CUDA_SUCCESS;
}
#endif
