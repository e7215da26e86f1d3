/* Copies and fills. Each returns as early as the vendor's rules on synchronization let it. */
#include "capture.h"
#include "core/transfer.h"
#include "hardware.h"

struct end {
    uintptr_t address;
    enum side side;
    size_t pitch;
};

#define HOST(address) ((struct end){(uintptr_t)(address), SIDE_HOST, 0})
#define DEVICE(address) ((struct end){address, SIDE_DEVICE, 0})
#define EITHER(address) ((struct end){address, SIDE_ANY, 0})

enum timing { BLOCKING, ASYNC };

static bool on_device(struct place place) {
    return place.allocation && place.allocation->kind == MEMORY_DEVICE;
}

static bool on_host(struct place place) {
    return !on_device(place) && !(place.allocation && place.allocation->kind == MEMORY_MANAGED);
}

static bool waits_for_copy(struct place to, struct place from, enum timing timing) {
    if (timing == BLOCKING) return !on_device(to) || (from.allocation && !on_device(from));
    if (!to.allocation) return on_host(from) || !transfer_settings.defer_pageable;
    return !from.allocation && on_host(to);
}

static CUresult submit_staged(struct stream *stream, struct place to, struct place from,
                              struct extent extent, enum timing timing) {
    if (timing == BLOCKING) TRY(stream_await(stream));
    struct work *work = copy_create_staged(to, from, extent);
    if (!work) return CUDA_ERROR_OUT_OF_MEMORY;
    if (work_dead_use(work)) {
        work_release(work);
        return violation(CUDA_ERROR_INVALID_VALUE, "the destination was freed during the call");
    }
    stream_submit(stream, work);
    return CUDA_SUCCESS;
}

static bool resolve(struct place *place, struct end end, struct extent extent, bool write) {
    bool valid = place_resolve(place, end.address, extent_span(extent, end.pitch), end.side, write);
    place->pitch = end.pitch;
    return valid;
}

static CUresult copy_rows(struct end destination, struct end source, struct extent extent,
                          CUstream handle, enum timing timing) {
    struct stream *stream;
    TRY(stream_usable(handle, &stream));
    if (timing == BLOCKING) TRY(capture_check_unsafe_call());
    if (!extent.width || !extent.height) return CUDA_SUCCESS;

    struct place to, from;
    if (!resolve(&to, destination, extent, true) || !resolve(&from, source, extent, false)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (places_overlap(to, from, extent)) {
        return violation(CUDA_ERROR_INVALID_VALUE, "source and destination overlap");
    }
    if (!to.allocation || !from.allocation) {
        TRY(capture_forbid(stream, "a copy of pageable memory"));
    }
    bool waits = waits_for_copy(to, from, timing);
    if (!waits && !from.allocation && (timing == BLOCKING || !transfer_settings.defer_pageable)) {
        return submit_staged(stream, to, from, extent, timing);
    }
    stream_submit(stream, copy_create(to, from, extent));
    return waits ? stream_await(stream) : CUDA_SUCCESS;
}

static CUresult copy(struct end destination, struct end source, size_t size, CUstream handle,
                     enum timing timing) {
    return copy_rows(destination, source, (struct extent){size, 1}, handle, timing);
}

/* Moves the end to the rectangle's first byte, at (x, y). */
static CUresult locate_rectangle(struct end *end, CUmemorytype type, const void *host, size_t x,
                                 size_t y, struct extent extent) {
    REQUIRE(type == CU_MEMORYTYPE_HOST || type == CU_MEMORYTYPE_DEVICE ||
            type == CU_MEMORYTYPE_UNIFIED);
    if (end->pitch > MAX_PITCH || x > end->pitch || extent.width > end->pitch - x) {
        return violation(CUDA_ERROR_INVALID_VALUE,
                         "a pitch of %zu is above the limit or below %zu + %zu bytes", end->pitch, x,
                         extent.width);
    }
    REQUIRE(y <= UINT32_MAX && extent.height <= UINT32_MAX);
    if (type == CU_MEMORYTYPE_HOST) end->address = (uintptr_t)host, end->side = SIDE_HOST;
    if (type == CU_MEMORYTYPE_DEVICE) end->side = SIDE_DEVICE;
    end->address += y * end->pitch + x;
    return CUDA_SUCCESS;
}

static CUresult require_in_context(CUdeviceptr address, CUcontext handle) {
    struct context *context;
    TRY(context_require(handle, &context));
    struct allocation *allocation = memory_at(address);
    if (!allocation || memory_reachable_from(allocation, &context->domain)) return CUDA_SUCCESS;
    return violation(CUDA_ERROR_INVALID_VALUE, "%s is not in the context named for it",
                     object_label(&allocation->object));
}

static CUresult fill(CUdeviceptr address, uint32_t pattern, size_t width, size_t count,
                     CUstream handle, enum timing timing) {
    struct stream *stream;
    TRY(stream_usable(handle, &stream));
    REQUIRE(address % width == 0);
    REQUIRE(count <= SIZE_MAX / width);
    if (count == 0) return CUDA_SUCCESS;
    struct place to;
    if (!place_resolve(&to, address, count * width, SIDE_DEVICE, true)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (!memory_reachable_from(to.allocation, &stream->context->domain)) {
        return violation(CUDA_ERROR_INVALID_VALUE, "the fill is of another context's %s",
                         object_label(&to.allocation->object));
    }
    stream_submit(stream, fill_create(to, count * width, pattern, width));
    return timing == BLOCKING && on_host(to) ? stream_await(stream) : CUDA_SUCCESS;
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
    ENTER();
    return copy(EITHER(to), EITHER(from), size, CU_STREAM_LEGACY, BLOCKING);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
    ENTER();
    return copy(EITHER(to), EITHER(from), size, stream, ASYNC);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) {
    ENTER();
    return copy(DEVICE(to), HOST(from), size, CU_STREAM_LEGACY, BLOCKING);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
    ENTER();
    return copy(DEVICE(to), HOST(from), size, stream, ASYNC);
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) {
    ENTER();
    return copy(HOST(to), DEVICE(from), size, CU_STREAM_LEGACY, BLOCKING);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream) {
    ENTER();
    return copy(HOST(to), DEVICE(from), size, stream, ASYNC);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size) {
    ENTER();
    return copy(DEVICE(to), DEVICE(from), size, CU_STREAM_LEGACY, BLOCKING);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
    ENTER();
    return copy(DEVICE(to), DEVICE(from), size, stream, ASYNC);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *shape, CUstream stream) {
    ENTER();
    REQUIRE(shape);
    struct extent extent = {shape->WidthInBytes, shape->Height};
    struct end to = {shape->dstDevice, SIDE_ANY, shape->dstPitch};
    struct end from = {shape->srcDevice, SIDE_ANY, shape->srcPitch};
    TRY(locate_rectangle(&to, shape->dstMemoryType, shape->dstHost, shape->dstXInBytes, shape->dstY,
                         extent));
    TRY(locate_rectangle(&from, shape->srcMemoryType, shape->srcHost, shape->srcXInBytes,
                         shape->srcY, extent));
    return copy_rows(to, from, extent, stream, ASYNC);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context,
                      size_t size) {
    ENTER();
    TRY(require_in_context(to, to_context));
    TRY(require_in_context(from, from_context));
    return copy(DEVICE(to), DEVICE(from), size, CU_STREAM_LEGACY, BLOCKING);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                           CUcontext from_context, size_t size, CUstream stream) {
    ENTER();
    TRY(require_in_context(to, to_context));
    TRY(require_in_context(from, from_context));
    return copy(DEVICE(to), DEVICE(from), size, stream, ASYNC);
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
    ENTER();
    return fill(to, value, sizeof value, count, CU_STREAM_LEGACY, BLOCKING);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
    ENTER();
    return fill(to, value, sizeof value, count, stream, ASYNC);
}

CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
    ENTER();
    return fill(to, value, sizeof value, count, CU_STREAM_LEGACY, BLOCKING);
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
    ENTER();
    return fill(to, value, sizeof value, count, stream, ASYNC);
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
    ENTER();
    return fill(to, value, sizeof value, count, CU_STREAM_LEGACY, BLOCKING);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
    ENTER();
    return fill(to, value, sizeof value, count, stream, ASYNC);
}
