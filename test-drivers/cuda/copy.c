/* The entry points of copies and fills. */
#include "context.h"
#include "hardware.h"
#include "streams/copy.h"

#define HOST(address) ((struct end){(uintptr_t)(address), SIDE_HOST, 0})
#define DEVICE(address) ((struct end){address, SIDE_DEVICE, 0})
#define EITHER(address) ((struct end){address, SIDE_ANY, 0})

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
