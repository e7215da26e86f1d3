/* Allocating, registering and freeing. No free here waits for anything: the header says only that
   one may. */
#include "streams/allocation.h"

#include "context.h"
#include "core/address_space.h"
#include "hardware.h"
#include "streams/capture.h"

/* Frees even in a poisoned context, so that the leak report still shows what the client forgot. */
static CUresult release(uintptr_t address, unsigned kinds) {
    contexts_drop_dead_work();
    struct allocation *allocation;
    TRY(find_to_free(address, kinds, &allocation));
    TRY(capture_check_unsafe_call());
    memory_free(allocation);
    return context_top()->domain.sticky_status;
}

CUresult cuMemGetInfo(size_t *available, size_t *total) {
    ENTER();
    return report_memory(available, total);
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
    ENTER();
    REQUIRE(address);
    struct allocation *allocation;
    TRY(allocate(MEMORY_DEVICE, size, &allocation));
    *address = allocation->base;
    return CUDA_SUCCESS;
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned flags) {
    ENTER();
    REQUIRE(address && (flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST));
    struct allocation *allocation;
    TRY(allocate(MEMORY_MANAGED, size, &allocation));
    *address = allocation->base;
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
    ENTER();
    return address ? release(address, KIND(MEMORY_DEVICE) | KIND(MEMORY_MANAGED)) : CUDA_SUCCESS;
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream stream) {
    ENTER();
    REQUIRE(address && size > 0);
    struct allocation *allocation;
    TRY(allocate_in_order(size, stream, &allocation));
    *address = allocation->base;
    return CUDA_SUCCESS;
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream handle) {
    ENTER();
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    if (sticky_status(&stream->object)) return release(address, KIND(MEMORY_DEVICE));
    return free_in_order(address, handle);
}

static CUresult allocate_pinned(void **address, size_t size, unsigned flags) {
    REQUIRE(address);
    REQUIRE(!(flags & ~(CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP |
                        CU_MEMHOSTALLOC_WRITECOMBINED)));
    struct allocation *allocation;
    TRY(allocate(MEMORY_PINNED, size, &allocation));
    allocation->device_mapped = flags & CU_MEMHOSTALLOC_DEVICEMAP;
    *address = (void *)allocation->base;
    return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **address, size_t size, unsigned flags) {
    ENTER();
    return allocate_pinned(address, size, flags);
}

CUresult cuMemAllocHost(void **address, size_t size) {
    ENTER();
    return allocate_pinned(address, size, 0);
}

CUresult cuMemFreeHost(void *address) {
    ENTER();
    return address ? release((uintptr_t)address, KIND(MEMORY_PINNED)) : CUDA_SUCCESS;
}

/* An overlap or a missing flag is an error but no violation: a client cannot always know. */
CUresult cuMemHostRegister(void *address, size_t size, unsigned flags) {
    ENTER();
    REQUIRE(address && size > 0);
    REQUIRE(!(flags & ~(CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP |
                        CU_MEMHOSTREGISTER_READ_ONLY)));
    struct context *context;
    TRY(context_usable(&context));
    TRY(capture_check_unsafe_call());
    uintptr_t base = (uintptr_t)address;
    bool read_only = flags & CU_MEMHOSTREGISTER_READ_ONLY;
    if (read_only && !pins_read_only_pages()) return CUDA_ERROR_NOT_SUPPORTED;
    struct allocation *known = memory_overlapping(base, size);
    if (known) {
        return known->kind == MEMORY_REGISTERED ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
                                                : CUDA_ERROR_INVALID_VALUE;
    }
    if (host_accessible_bytes(base, false) < size) {
        return violation(CUDA_ERROR_INVALID_VALUE, "%p (%zu bytes) is not mapped", address, size);
    }
    if (!read_only && host_accessible_bytes(base, true) < size) return CUDA_ERROR_INVALID_VALUE;
    struct allocation *allocation = memory_register(base, size, &context->domain);
    allocation->read_only = read_only;
    allocation->portable = flags & CU_MEMHOSTREGISTER_PORTABLE;
    allocation->device_mapped = flags & CU_MEMHOSTREGISTER_DEVICEMAP;
    return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void *address) {
    ENTER();
    return release((uintptr_t)address, KIND(MEMORY_REGISTERED));
}
