/* Properties of kernels. */
#include "core/launch.h"
#include "hardware.h"
#include "module.h"
#include "streams/stream.h"

_Static_assert((int)OPT_IN_SHARED_BYTES <= (int)__gamboa_max_dynamic_shared, "the shim lacks room");

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction handle) {
    ENTER();
    REQUIRE(value && attribute < CU_FUNC_ATTRIBUTE_MAX);
    struct function *function;
    TRY(function_resolve(handle, &function));
    TRY(context_must_own(&function->object));
    const int values[CU_FUNC_ATTRIBUTE_MAX] = {
        [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = function->max_threads,
        [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = function->signature->static_shared_bytes,
        [CU_FUNC_ATTRIBUTE_NUM_REGS] = 32,
        [CU_FUNC_ATTRIBUTE_PTX_VERSION] = function->module->ptx.target,
        [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = ARCHITECTURE,
        [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = function->max_dynamic_shared,
        [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = function->carveout,
        [CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET] = function->signature->needs_cluster,
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH] = function->signature->cluster[0],
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT] = function->signature->cluster[1],
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH] = function->signature->cluster[2],
    };
    *value = values[attribute];
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value) {
    ENTER();
    struct function *function;
    TRY(function_resolve(handle, &function));
    TRY(context_must_own(&function->object));
    if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) {
        REQUIRE(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED);
        function->carveout = value;
        return CUDA_SUCCESS;
    }
    REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value >= 0);
    if (value + function->signature->static_shared_bytes > OPT_IN_SHARED_BYTES) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    function->max_dynamic_shared = value;
    return CUDA_SUCCESS;
}

#if POSED_VERSION >= 12030
CUresult cuFuncGetName(const char **name, CUfunction handle) {
    ENTER();
    REQUIRE(name);
    struct function *function;
    TRY(function_resolve(handle, &function));
    *name = function->signature->name;
    return CUDA_SUCCESS;
}
#endif

#if POSED_VERSION >= 12040
CUresult cuFuncGetParamInfo(CUfunction handle, size_t index, size_t *offset, size_t *size) {
    ENTER();
    REQUIRE(offset);
    struct function *function;
    TRY(function_resolve(handle, &function));
    /* Asking past the end is the only way to count parameters. */
    if (index >= (size_t)function->signature->parameter_count) return CUDA_ERROR_INVALID_VALUE;
    *offset = function->signature->parameters[index].offset;
    if (size) *size = function->signature->parameters[index].size;
    return CUDA_SUCCESS;
}
#endif
