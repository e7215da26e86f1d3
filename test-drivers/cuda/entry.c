#include "entry.h"

#include "context.h"

static bool initialized;
_Thread_local const struct object *entry_subject;

static bool is_sticky(CUresult status) {
    switch (status) {
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_CONTAINED:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR ... CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_TENSOR_MEMORY_LEAK:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE: return true;
    default: return false;
    }
}

int context_fault_status(enum fault fault) {
    switch (fault) {
    case FAULT_ILLEGAL_ADDRESS: return CUDA_ERROR_ILLEGAL_ADDRESS;
    case FAULT_MISALIGNED: return CUDA_ERROR_MISALIGNED_ADDRESS;
    case FAULT_ASSERT: return CUDA_ERROR_ASSERT;
    default: return CUDA_ERROR_LAUNCH_FAILED;
    }
}

CUresult entry_begin(struct entry_point *entry) {
    CUresult injected = call_begin(entry);
    struct domain *current = context_top() ? &context_top()->domain : NULL;
    if (is_sticky(injected) && (entry_subject || current)) {
        domain_poison(entry_subject ? entry_subject->owner : current, injected);
    }
    entry_subject = NULL;
    return injected;
}

CUresult entry_require_init(void) {
    if (initialized) return CUDA_SUCCESS;
    return violation(CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded");
}

CUresult cuInit(unsigned flags) {
    ENTER_BEFORE_INIT();
    REQUIRE(flags == 0);
    initialized = true;
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
    ENTER_BEFORE_INIT();
    REQUIRE(version);
    *version = POSED_VERSION;
    return CUDA_SUCCESS;
}

/* NVRTC calls this unchecked whenever it finds a libcuda.so.1 by name. It is not counted, since
   the call is not the client's. */
CUresult cuGetExportTable(const void **table, const CUuuid *id) {
    (void)id;
    if (table) *table = NULL;
    return CUDA_ERROR_NOT_SUPPORTED;
}
