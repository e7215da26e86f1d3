/* The entry points of copies and fills. */
#include "streams/copy.h"

#include "entry.h"

/* HIP knows registered memory by either address, and nothing of what HSA allocated or locked. */
static int locate(struct end *end, const void *pointer, enum side side, size_t pitch) {
    *end = (struct end){device_address(pointer), side, pitch};
    struct allocation *allocation = memory_at(end->address);
    if (!allocation || !allocation->pool) return hipSuccess;
    return violation(hipErrorInvalidValue, "%s is HSA's, so HIP would take it for pageable memory",
                     object_label(&allocation->object));
}

static int copy_2d(void *destination, size_t to_pitch, const void *source, size_t from_pitch,
                   struct extent extent, hipMemcpyKind kind, hipStream_t stream, enum timing timing) {
    static const enum side sides[][2] = {
        [hipMemcpyHostToHost] = {SIDE_HOST, SIDE_HOST},
        [hipMemcpyHostToDevice] = {SIDE_HOST, SIDE_DEVICE},
        [hipMemcpyDeviceToHost] = {SIDE_DEVICE, SIDE_HOST},
        [hipMemcpyDeviceToDevice] = {SIDE_DEVICE, SIDE_DEVICE},
        [hipMemcpyDefault] = {SIDE_ANY, SIDE_ANY},
    };
    if (kind > hipMemcpyDefault) {
        return violation(hipErrorInvalidMemcpyDirection, "%u is no kind of copy", kind);
    }
    struct end to, from;
    TRY(locate(&from, source, sides[kind][0], from_pitch));
    TRY(locate(&to, destination, sides[kind][1], to_pitch));
    return copy_rows(to, from, extent, stream, timing);
}

static int copy_1d(void *to, const void *from, size_t size, hipMemcpyKind kind, hipStream_t stream,
                   enum timing timing) {
    return copy_2d(to, 0, from, 0, (struct extent){size, 1}, kind, stream, timing);
}

static int require_on_device(const void *pointer, int device) {
    TRY(device_require(device));
    struct allocation *allocation = memory_at((uintptr_t)pointer);
    if (!allocation || allocation->kind != MEMORY_DEVICE || allocation->device == device) return 0;
    return violation(hipErrorInvalidValue, "%s is not on the device named for it",
                     object_label(&allocation->object));
}

static int copy_peer(void *to, int to_device, const void *from, int from_device, size_t size,
                     hipStream_t stream, enum timing timing) {
    TRY(require_on_device(to, to_device));
    TRY(require_on_device(from, from_device));
    return copy_1d(to, from, size, hipMemcpyDeviceToDevice, stream, timing);
}

static int set(void *pointer, uint32_t pattern, size_t width, size_t count, hipStream_t stream,
               enum timing timing) {
    struct end to;
    TRY(locate(&to, pointer, SIDE_DEVICE, 0));
    return fill(to.address, pattern, width, count, stream, timing);
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, hipMemcpyKind kind, hipStream_t stream) {
    ENTER();
    if (width > to_pitch || width > from_pitch || to_pitch > MAX_PITCH || from_pitch > MAX_PITCH) {
        RETURN(violation(hipErrorInvalidPitchValue, "pitches of %zu and %zu do not suit rows of %zu",
                         to_pitch, from_pitch, width));
    }
    REQUIRE(height <= UINT32_MAX);
    struct extent extent = {width, height};
    RETURN(copy_2d(to, to_pitch, from, from_pitch, extent, kind, stream, ASYNC));
}

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind) {
    ENTER();
    RETURN(copy_1d(to, from, size, kind, NULL, BLOCKING));
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, hipMemcpyKind kind,
                          hipStream_t stream) {
    ENTER();
    RETURN(copy_1d(to, from, size, kind, stream, ASYNC));
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t to, void *from, size_t size) {
    ENTER();
    RETURN(copy_1d(to, from, size, hipMemcpyHostToDevice, NULL, BLOCKING));
}

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, void *from, size_t size, hipStream_t stream) {
    ENTER();
    RETURN(copy_1d(to, from, size, hipMemcpyHostToDevice, stream, ASYNC));
}

hipError_t hipMemcpyDtoH(void *to, hipDeviceptr_t from, size_t size) {
    ENTER();
    RETURN(copy_1d(to, from, size, hipMemcpyDeviceToHost, NULL, BLOCKING));
}

hipError_t hipMemcpyDtoHAsync(void *to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
    ENTER();
    RETURN(copy_1d(to, from, size, hipMemcpyDeviceToHost, stream, ASYNC));
}

hipError_t hipMemcpyDtoD(hipDeviceptr_t to, hipDeviceptr_t from, size_t size) {
    ENTER();
    RETURN(copy_1d(to, from, size, hipMemcpyDeviceToDevice, NULL, BLOCKING));
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
    ENTER();
    RETURN(copy_1d(to, from, size, hipMemcpyDeviceToDevice, stream, ASYNC));
}

hipError_t hipMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size) {
    ENTER();
    RETURN(copy_peer(to, to_device, from, from_device, size, NULL, BLOCKING));
}

hipError_t hipMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size,
                              hipStream_t stream) {
    ENTER();
    RETURN(copy_peer(to, to_device, from, from_device, size, stream, ASYNC));
}

hipError_t hipMemset(void *to, int value, size_t size) {
    ENTER();
    RETURN(set(to, value, 1, size, NULL, BLOCKING));
}

hipError_t hipMemsetAsync(void *to, int value, size_t size, hipStream_t stream) {
    ENTER();
    RETURN(set(to, value, 1, size, stream, ASYNC));
}

hipError_t hipMemsetD8(hipDeviceptr_t to, unsigned char value, size_t count) {
    ENTER();
    RETURN(set(to, value, sizeof value, count, NULL, BLOCKING));
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count, hipStream_t stream) {
    ENTER();
    RETURN(set(to, value, sizeof value, count, stream, ASYNC));
}

hipError_t hipMemsetD16(hipDeviceptr_t to, unsigned short value, size_t count) {
    ENTER();
    RETURN(set(to, value, sizeof value, count, NULL, BLOCKING));
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream) {
    ENTER();
    RETURN(set(to, value, sizeof value, count, stream, ASYNC));
}

hipError_t hipMemsetD32(hipDeviceptr_t to, int value, size_t count) {
    ENTER();
    RETURN(set(to, value, sizeof value, count, NULL, BLOCKING));
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
    ENTER();
    RETURN(set(to, value, sizeof value, count, stream, ASYNC));
}
