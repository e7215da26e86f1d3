/* Questions about addresses. An unknown address is a fair question, hence no violation. */
#include "context.h"
#include "core/memory.h"

static struct allocation *live_at(uintptr_t address) {
    struct allocation *allocation = memory_at(address);
    return memory_is_live(allocation) ? allocation : NULL;
}

static bool is_host_memory(const struct allocation *allocation) {
    return allocation->kind == MEMORY_PINNED || allocation->kind == MEMORY_REGISTERED;
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *size, CUdeviceptr address) {
    ENTER();
    struct context *context;
    TRY(context_usable(&context));
    struct allocation *allocation = live_at(address);
    if (!allocation) return CUDA_ERROR_NOT_FOUND;
    if (base) *base = allocation->base;
    if (size) *size = allocation->size;
    return CUDA_SUCCESS;
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *device_address, void *address, unsigned flags) {
    ENTER();
    REQUIRE(device_address && flags == 0);
    struct context *context;
    TRY(context_usable(&context));
    struct allocation *allocation = live_at((uintptr_t)address);
    if (!allocation || !is_host_memory(allocation)) return CUDA_ERROR_INVALID_VALUE;
    if (!allocation->device_mapped || !memory_reachable_from(allocation, &context->domain)) {
        return violation(CUDA_ERROR_INVALID_VALUE, "%s lacks the %s flag",
                         object_label(&allocation->object),
                         allocation->device_mapped ? "PORTABLE" : "DEVICEMAP");
    }
    *device_address = (uintptr_t)address;
    return CUDA_SUCCESS;
}

#define ANSWER(attribute, type, value, unknown)                 \
    case CU_POINTER_ATTRIBUTE_##attribute:                      \
        *(type *)data = allocation ? (type)(value) : (unknown); \
        return CUDA_SUCCESS

/* Without an allocation, writes the default value. */
static CUresult answer(void *data, CUpointer_attribute attribute, uintptr_t address,
                       const struct allocation *allocation) {
    REQUIRE(data);
    struct domain *owner = allocation ? allocation->object.owner : NULL;
    switch (attribute) {
        ANSWER(CONTEXT, CUcontext, owner ? context_of(owner) : NULL, NULL);
        ANSWER(MEMORY_TYPE, unsigned,
               is_host_memory(allocation) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE, 0);
        ANSWER(DEVICE_POINTER, CUdeviceptr, address, 0);
        ANSWER(HOST_POINTER, void *, allocation->kind == MEMORY_DEVICE ? 0 : address, NULL);
        ANSWER(SYNC_MEMOPS, unsigned, 0, 0);
        ANSWER(BUFFER_ID, unsigned long long, allocation->id, 0);
        ANSWER(IS_MANAGED, unsigned, allocation->kind == MEMORY_MANAGED, 0);
        ANSWER(DEVICE_ORDINAL, int, allocation->device, CU_DEVICE_INVALID);
        ANSWER(RANGE_START_ADDR, CUdeviceptr, allocation->base, 0);
        ANSWER(RANGE_SIZE, size_t, allocation->size, 0);
        ANSWER(MAPPED, unsigned, 1, 0);
        ANSWER(ACCESS_FLAGS, unsigned,
               allocation->read_only ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ
                                     : CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE, 0);
    default:
        return violation(CUDA_ERROR_INVALID_VALUE, "the test driver lacks pointer attribute %d",
                         attribute);
    }
}

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr address) {
    ENTER();
    struct allocation *allocation = live_at(address);
    if (!allocation) return CUDA_ERROR_INVALID_VALUE;
    if (attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && allocation->kind == MEMORY_DEVICE) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    return answer(data, attribute, address, allocation);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **data,
                                CUdeviceptr address) {
    ENTER();
    REQUIRE(attributes && data);
    for (unsigned i = 0; i < count; i++) {
        TRY(answer(data[i], attributes[i], address, live_at(address)));
    }
    return CUDA_SUCCESS;
}
