/* Launches. Groups run one after another even if they are cooperative or in clusters. */
#include <string.h>

#include "core/heap.h"
#include "core/launch.h"
#include "hardware.h"
#include "module.h"
#include "streams/graph.h"
#include "streams/stream.h"

enum { MAX_PORTABLE_CLUSTER = 8, UNIT_THREADS = 2048, UNIT_BLOCKS = 32 };

struct shape {
    struct __gamboa_xyz grid, block, cluster;
    unsigned shared_bytes;
    bool cooperative;
};

static CUresult check_shape(const struct kernel_call *call, const struct function *function) {
    struct __gamboa_xyz grid = call->groups, block = call->group_size;
    if (!size_within(grid, MAX_GRID_X, MAX_GRID_YZ, MAX_GRID_YZ)) {
        return violation(CUDA_ERROR_INVALID_VALUE, "a grid of %u x %u x %u is out of range", grid.x,
                         grid.y, grid.z);
    }
    if (!size_within(block, MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_Z) ||
        block.x * block.y * block.z > (unsigned)function->max_threads) {
        return violation(CUDA_ERROR_INVALID_VALUE, "a block of %u x %u x %u is out of range for %s",
                         block.x, block.y, block.z, function->signature->name);
    }
    if (call->dynamic_shared_bytes > (size_t)function->max_dynamic_shared) {
        return violation(CUDA_ERROR_INVALID_VALUE, "%zu bytes of dynamic shared memory exceed %d",
                         call->dynamic_shared_bytes, function->max_dynamic_shared);
    }
    return CUDA_SUCCESS;
}

static CUresult pack_buffer(char *packed, const struct signature *signature, void **extra) {
    const char *buffer = NULL;
    const size_t *size = NULL;
    for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        REQUIRE(*extra == CU_LAUNCH_PARAM_BUFFER_POINTER || *extra == CU_LAUNCH_PARAM_BUFFER_SIZE);
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = extra[1];
        if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) size = extra[1];
    }
    size_t given = buffer && size ? *size : 0;
    if (given != signature->argument_bytes) {
        return violation(CUDA_ERROR_INVALID_VALUE, "%s takes %zu bytes of arguments, not %zu",
                         signature->name, signature->argument_bytes, given);
    }
    if (given) memcpy(packed, buffer, given);
    return CUDA_SUCCESS;
}

static bool differs(struct __gamboa_xyz given, const unsigned required[3]) {
    return required[0] && (given.x != required[0] || given.y != required[1] || given.z != required[2]);
}

/* Applies __cluster_dims__ and __block_size__. With the second, the grid counts clusters. */
static CUresult apply_attributes(struct shape *shape, const struct signature *kernel) {
    const unsigned *own = kernel->cluster;
    if (differs(shape->block, kernel->block)) {
        return violation(CUDA_ERROR_INVALID_VALUE, "%s requires another block", kernel->name);
    }
    if (shape->cluster.x ? differs(shape->cluster, own) : kernel->needs_cluster && !own[0]) {
        return violation(CUDA_ERROR_INVALID_CLUSTER_SIZE, "%s requires other clusters", kernel->name);
    }
    if (own[0]) shape->cluster = (struct __gamboa_xyz){own[0], own[1], own[2]};
    if (kernel->counts_clusters) {
        shape->grid = (struct __gamboa_xyz){shape->grid.x * own[0], shape->grid.y * own[1], shape->grid.z * own[2]};
    }
    return CUDA_SUCCESS;
}

static CUresult check_joint(struct shape shape) {
    struct __gamboa_xyz grid = shape.grid, block = shape.block, cluster = shape.cluster;
    uint64_t blocks = (uint64_t)grid.x * grid.y * grid.z;
    unsigned threads = block.x * block.y * block.z, resident = threads ? UNIT_THREADS / threads : UNIT_BLOCKS;
    if (resident > UNIT_BLOCKS) resident = UNIT_BLOCKS;
    unsigned units = cluster.x * cluster.y * cluster.z > 1 ? GROUPED_MULTIPROCESSORS : MULTIPROCESSORS;
    if (shape.cooperative && blocks > resident * units) {
        return violation(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, "%lu blocks cannot run at once", blocks);
    }
    if (!(cluster.x | cluster.y | cluster.z)) return CUDA_SUCCESS;
    if (!size_within(cluster, MAX_PORTABLE_CLUSTER, MAX_PORTABLE_CLUSTER, MAX_PORTABLE_CLUSTER) ||
        cluster.x * cluster.y * cluster.z > MAX_PORTABLE_CLUSTER || grid.x % cluster.x ||
        grid.y % cluster.y || grid.z % cluster.z) {
        return violation(CUDA_ERROR_INVALID_CLUSTER_SIZE, "clusters of %u x %u x %u do not suit the grid",
                         cluster.x, cluster.y, cluster.z);
    }
    return CUDA_SUCCESS;
}

static CUresult create_launch(struct work **launch, struct function *function, struct __gamboa_xyz grid,
                              struct __gamboa_xyz block, unsigned shared_bytes, void **pointers,
                              void **extra) {
    REQUIRE(!pointers || !extra);
    struct kernel_call call = {
        .library = function->module->library,
        .index = function->index,
        .signature = function->signature,
        .groups = grid,
        .group_size = block,
        .dynamic_shared_bytes = shared_bytes,
    };
    TRY(check_shape(&call, function));

    char *packed = heap_zeroed(call.signature->argument_bytes);
    call.arguments = packed;
    bool valid = extra ? !pack_buffer(packed, call.signature, extra)
                       : launch_pack(packed, call.signature, pointers);
    *launch = valid ? launch_create(&call, &function->module->object, function->object.owner) : NULL;
    free(packed);
    return *launch ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult submit(CUfunction handle, struct shape shape, CUstream stream_handle, void **pointers,
                       void **extra) {
    struct function *function;
    struct stream *stream;
    TRY(function_resolve(handle, &function));
    TRY(stream_usable(stream_handle, &stream));
    if (function->object.owner != stream->object.owner) {
        return violation(CUDA_ERROR_INVALID_HANDLE, "the kernel and the stream differ in context");
    }
    TRY(apply_attributes(&shape, function->signature));
    TRY(check_joint(shape));
    struct work *launch;
    TRY(create_launch(&launch, function, shape.grid, shape.block, shape.shared_bytes, pointers, extra));
    stream_submit(stream, launch);
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **pointers, void **extra) {
    ENTER();
    struct shape shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, {0}, shared_bytes, false};
    return submit(handle, shape, stream, pointers, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z,
                                   unsigned shared_bytes, CUstream stream, void **pointers) {
    ENTER();
    struct shape shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, {0}, shared_bytes, true};
    return submit(handle, shape, stream, pointers, NULL);
}

#if POSED_VERSION >= 11080
CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction handle, void **pointers, void **extra) {
    ENTER();
    REQUIRE(config && (config->attrs || !config->numAttrs));
    struct shape shape = {
        .grid = {config->gridDimX, config->gridDimY, config->gridDimZ},
        .block = {config->blockDimX, config->blockDimY, config->blockDimZ},
        .shared_bytes = config->sharedMemBytes,
    };
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const CUlaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
            shape.cluster = (struct __gamboa_xyz){attribute->value.clusterDim.x, attribute->value.clusterDim.y,
                                                  attribute->value.clusterDim.z};
        } else if (attribute->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
            shape.cooperative = attribute->value.cooperative;
        } else if (attribute->id != CU_LAUNCH_ATTRIBUTE_IGNORE) {
            return violation(CUDA_ERROR_NOT_SUPPORTED, "the test driver has no launch attribute %d", attribute->id);
        }
    }
    return submit(handle, shape, config->hStream, pointers, extra);
}
#endif

#if POSED_VERSION >= 12000
CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec executable, CUgraphNode node,
                                           const CUDA_KERNEL_NODE_PARAMS *to) {
    ENTER();
    REQUIRE(to && !to->kern);
    struct function *function;
    TRY(function_resolve(to->func, &function));
    TRY(context_must_own(&function->object));
    struct shape shape = {
        .grid = {to->gridDimX, to->gridDimY, to->gridDimZ},
        .block = {to->blockDimX, to->blockDimY, to->blockDimZ},
    };
    /* Clusters that the launch gave stay with the node. */
    if (function->signature->cluster[0]) TRY(apply_attributes(&shape, function->signature));
    struct work *launch;
    TRY(create_launch(&launch, function, shape.grid, shape.block, to->sharedMemBytes, to->kernelParams, to->extra));
    return graph_replace_node(executable, node, launch);
}
#endif
