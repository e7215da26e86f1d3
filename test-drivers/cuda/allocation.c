/* Allocating, registering and freeing. No free here waits for anything: the header says only that
   one may. */
#include "capture.h"
#include "core/address_space.h"
#include "core/transfer.h"

#define KIND(kind) (1u << (kind))

static CUresult allocate(enum memory_kind kind, size_t size, struct allocation **allocation) {
    REQUIRE(size > 0);
    struct context *context;
    TRY(context_usable(&context));
    TRY(capture_check_unsafe_call());
    *allocation = memory_allocate(kind, size, context->domain.device, &context->domain);
    return *allocation ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

/* The live allocation of one of these kinds that starts at the address. */
static CUresult find_to_free(uintptr_t address, unsigned kinds, struct allocation **found) {
    struct allocation *allocation = *found = memory_at(address);
    if (!allocation) {
        return violation(kinds == KIND(MEMORY_REGISTERED) ? CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED
                                                          : CUDA_ERROR_INVALID_VALUE,
                         "%p is neither allocated nor registered", (void *)address);
    }
    const char *problem = !memory_is_live(allocation)         ? "was already freed"
                          : !(kinds & KIND(allocation->kind)) ? "is not for this call to free"
                          : allocation->base != address       ? "does not start at that address"
                                                              : NULL;
    if (!problem) return context_must_own(&allocation->object);
    return violation(CUDA_ERROR_INVALID_VALUE, "%s %s", object_label(&allocation->object), problem);
}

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
    struct context *context;
    TRY(context_usable(&context));
    if (available) *available = memory_available(context->domain.device);
    if (total) *total = DEVICE_MEMORY_BYTES;
    return CUDA_SUCCESS;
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

/* A real driver would add memory nodes to the graph; this one has none. */
static CUresult allocator_stream(CUstream handle, struct stream **stream) {
    TRY(stream_usable(handle, stream));
    TRY(capture_forbid(*stream, "stream-ordered allocation, which the test driver cannot capture,"));
    return capture_check_unsafe_call();
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream handle) {
    ENTER();
    REQUIRE(address && size > 0);
    struct stream *stream;
    TRY(allocator_stream(handle, &stream));
    struct allocation *allocation =
        memory_allocate(MEMORY_DEVICE, size, stream->context->domain.device, NULL);
    if (!allocation) return CUDA_ERROR_OUT_OF_MEMORY;
    stream_submit(stream, ordered_allocation_create(allocation));
    *address = allocation->base;
    return CUDA_SUCCESS;
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream handle) {
    ENTER();
    struct stream *stream;
    struct allocation *allocation;
    TRY(stream_resolve(handle, &stream));
    if (sticky_status(&stream->object)) return release(address, KIND(MEMORY_DEVICE));
    TRY(allocator_stream(handle, &stream));
    TRY(find_to_free(address, KIND(MEMORY_DEVICE), &allocation));
    stream_submit(stream, ordered_free_create(allocation));
    return CUDA_SUCCESS;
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
