/* Allocating, registering and freeing, and questions about addresses. */
#include "streams/allocation.h"

#include "core/address_space.h"
#include "entry.h"
#include "streams/capture.h"

static struct allocation *registered_in(uintptr_t host, size_t size) {
    struct allocation *alias = NULL;
    while ((alias = memory_alias_of(host, size, alias)) && alias->pool) continue;
    return alias;
}

uintptr_t device_address(const void *pointer) {
    uintptr_t address = (uintptr_t)pointer;
    struct allocation *alias = registered_in(address, 1);
    return alias ? address - alias->bytes + alias->base : address;
}

/* Unlike CUDA, HIP answers a request for nothing with NULL. */
static int provide(enum memory_kind kind, size_t size, void **pointer) {
    REQUIRE(pointer);
    *pointer = NULL;
    if (size == 0) return hipSuccess;
    struct allocation *allocation;
    TRY(allocate(kind, size, &allocation));
    allocation->granted = 1u << allocation->device;
    *pointer = (void *)allocation->base;
    return hipSuccess;
}

/* Waits for every stream of the memory's device, gates included, as the header promises. Work of
   the other device, or of HSA, is not waited for. */
static int release(uintptr_t address, unsigned kinds) {
    contexts_drop_dead_work();
    struct allocation *allocation;
    TRY(find_to_free(address, kinds, &allocation));
    TRY(capture_check_unsafe_call());
    struct context *context = context_of_device(allocation->device);
    streams_await(context);
    TRY(find_to_free(address, kinds, &allocation));
    memory_free(allocation);
    RETURN(context->domain.sticky_status);
}

hipError_t hipMemGetInfo(size_t *available, size_t *total) {
    ENTER();
    RETURN(report_memory(available, total));
}

hipError_t hipMalloc(void **pointer, size_t size) {
    ENTER();
    return provide(MEMORY_DEVICE, size, pointer);
}

hipError_t hipMallocManaged(void **pointer, size_t size, unsigned flags) {
    ENTER();
    REQUIRE(size > 0 && (flags == hipMemAttachGlobal || flags == hipMemAttachHost));
    return provide(MEMORY_MANAGED, size, pointer);
}

hipError_t hipHostMalloc(void **pointer, size_t size, unsigned flags) {
    ENTER();
    REQUIRE(!(flags & ~(hipHostMallocPortable | hipHostMallocMapped | hipHostMallocWriteCombined |
                        hipHostMallocNumaUser | hipHostMallocCoherent | hipHostMallocNonCoherent)));
    REQUIRE(!(flags & hipHostMallocCoherent) || !(flags & hipHostMallocNonCoherent));
    return provide(MEMORY_PINNED, size, pointer);
}

hipError_t hipFree(void *pointer) {
    ENTER();
    if (!pointer) return hipSuccess;
    return release((uintptr_t)pointer, KIND(MEMORY_DEVICE) | KIND(MEMORY_MANAGED));
}

hipError_t hipHostFree(void *pointer) {
    ENTER();
    return pointer ? release((uintptr_t)pointer, KIND(MEMORY_PINNED)) : hipSuccess;
}

hipError_t hipMallocAsync(void **pointer, size_t size, hipStream_t stream) {
    ENTER();
    REQUIRE(pointer);
    struct allocation *allocation = NULL;
    if (size) TRY(allocate_in_order(size, stream, &allocation));
    *pointer = allocation ? (void *)allocation->base : NULL;
    return hipSuccess;
}

hipError_t hipFreeAsync(void *pointer, hipStream_t handle) {
    ENTER();
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    if (sticky_status(&stream->object)) return release((uintptr_t)pointer, KIND(MEMORY_DEVICE));
    RETURN(free_in_order((uintptr_t)pointer, handle));
}

hipError_t hipHostRegister(void *pointer, size_t size, unsigned flags) {
    ENTER();
    REQUIRE(pointer && size > 0);
    REQUIRE(!(flags & ~(hipHostRegisterPortable | hipHostRegisterMapped |
                        (POSED_MAJOR >= 6 && !is_hip_7() ? hipHostRegisterReadOnly : 0))));
    struct context *context;
    TRY(context_usable(&context));
    TRY(capture_check_unsafe_call());
    uintptr_t host = (uintptr_t)pointer;
    if (registered_in(host, size) || memory_overlapping(host, size)) {
        RETURN(violation(hipErrorHostMemoryAlreadyRegistered,
                         "%p (%zu bytes) overlaps known memory, which HIP would not notice", pointer,
                         size));
    }
    if (host_accessible_bytes(host, false) < size) {
        RETURN(violation(hipErrorInvalidValue, "%p (%zu bytes) is not mapped", pointer, size));
    }
    bool read_only = flags & hipHostRegisterReadOnly;
    if (!read_only && host_accessible_bytes(host, true) < size) RETURN(hipErrorInvalidValue);
    struct allocation *allocation = memory_register_alias(host, size, &context->domain);
    if (!allocation) RETURN(hipErrorOutOfMemory);
    allocation->read_only = read_only;
    allocation->portable = flags & hipHostRegisterPortable;
    allocation->granted = 1u << allocation->device;
    return hipSuccess;
}

hipError_t hipHostUnregister(void *pointer) {
    ENTER();
    if (!registered_in((uintptr_t)pointer, 1)) {
        RETURN(violation(hipErrorHostMemoryNotRegistered, "%p is not registered", pointer));
    }
    return release(device_address(pointer), KIND(MEMORY_REGISTERED));
}

/* An unknown address is a fair question, hence no violation. */
static struct allocation *known_at(const void *pointer) {
    struct allocation *allocation = memory_at(device_address(pointer));
    return memory_is_live(allocation) && !allocation->pool ? allocation : NULL;
}

hipError_t hipHostGetDevicePointer(void **device_pointer, void *pointer, unsigned flags) {
    ENTER();
    REQUIRE(device_pointer && flags == 0);
    struct allocation *allocation = known_at(pointer);
    if (!allocation || allocation->kind == MEMORY_DEVICE) RETURN(hipErrorInvalidValue);
    if (!memory_reachable_from(allocation, &context_of_thread()->domain)) {
        RETURN(violation(hipErrorInvalidValue, "%s lacks the Portable flag",
                         object_label(&allocation->object)));
    }
    *device_pointer = (void *)device_address(pointer);
    return hipSuccess;
}

enum { PIECE_BYTES = 2 << 20 };

static bool is_in_pieces(const struct allocation *allocation) {
    return allocation && allocation->kind == MEMORY_DEVICE && posing_as("mapped-in-pieces");
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t *base, size_t *size, hipDeviceptr_t pointer) {
    ENTER();
    REQUIRE(base && size);
    struct allocation *allocation = known_at(pointer);
    if (!allocation) RETURN(hipErrorNotFound);
    *base = allocation->kind == MEMORY_REGISTERED ? NULL : (void *)allocation->base;
    *size = allocation->size;
    if (is_in_pieces(allocation)) {
        size_t offset = ((uintptr_t)pointer - allocation->base) & -PIECE_BYTES;
        *base = (void *)(allocation->base + offset);
        *size = allocation->size - offset < PIECE_BYTES ? allocation->size - offset : PIECE_BYTES;
    }
    return hipSuccess;
}

hipError_t hipMemGetAccess(unsigned long long *flags, const hipMemLocation *location, void *pointer) {
    ENTER();
    REQUIRE(flags && location && location->type == hipMemLocationTypeDevice);
    TRY(device_require(location->id));
    if (!is_in_pieces(known_at(pointer))) RETURN(hipErrorInvalidValue);
    *flags = hipMemAccessFlagsProtReadWrite;
    return hipSuccess;
}

/* ROCm 5 numbers host and device memory one lower, and has no type for managed memory. */
static hipMemoryType type_of(const struct allocation *allocation) {
    hipMemoryType type = allocation->kind == MEMORY_DEVICE ? hipMemoryTypeDevice : hipMemoryTypeHost;
    if (POSED_MAJOR < 6) return type - 1;
    return allocation->kind == MEMORY_MANAGED ? hipMemoryTypeManaged : type;
}

static hipPointerAttribute_t describe(const struct allocation *allocation, const void *pointer) {
    uintptr_t address = device_address(pointer);
    return (hipPointerAttribute_t){
        .type = type_of(allocation),
        .device = allocation->device,
        .devicePointer = (void *)address,
        .hostPointer =
            allocation->kind == MEMORY_DEVICE ? NULL : (void *)memory_bytes_at(allocation, address),
        .isManaged = allocation->kind == MEMORY_MANAGED,
    };
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer) {
    ENTER();
    REQUIRE(attributes);
    struct allocation *allocation = known_at(pointer);
    if (!allocation && (POSED_MAJOR < 6 || !pointer)) RETURN(hipErrorInvalidValue);
    hipPointerAttribute_t unknown = {.type = hipMemoryTypeUnregistered, .device = hipInvalidDeviceId};
    *attributes = allocation ? describe(allocation, pointer) : unknown;
    return hipSuccess;
}

#define ANSWER(attribute, type, value)      \
    case HIP_POINTER_ATTRIBUTE_##attribute: \
        *(type *)data = (type)(value);      \
        return hipSuccess

hipError_t hipPointerGetAttribute(void *data, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
    ENTER();
    REQUIRE(data);
    struct allocation *allocation = known_at(pointer);
    if (!allocation) RETURN(hipErrorInvalidValue);
    hipPointerAttribute_t known = describe(allocation, pointer);
    if (attribute == HIP_POINTER_ATTRIBUTE_HOST_POINTER && !known.hostPointer) {
        RETURN(hipErrorInvalidValue);
    }
    switch (attribute) {
        ANSWER(MEMORY_TYPE, unsigned, known.type);
        ANSWER(DEVICE_POINTER, void *, known.devicePointer);
        ANSWER(HOST_POINTER, void *, known.hostPointer);
        ANSWER(BUFFER_ID, unsigned, allocation->id);
        ANSWER(IS_MANAGED, bool, known.isManaged);
        ANSWER(DEVICE_ORDINAL, int, known.device);
        ANSWER(RANGE_START_ADDR, void *, describe(allocation, (void *)allocation->base).hostPointer
                                             ?: (void *)allocation->base);
        ANSWER(RANGE_SIZE, uint32_t, allocation->size);
    default:
        RETURN(violation(hipErrorNotSupported, "the test driver lacks pointer attribute %d", attribute));
    }
}
