/* A wrong client: lifetimes and bounds of memory. */
#include <sys/mman.h>

#include "fixture.h"

static CUdeviceptr block;

#define REFUSED(name, violation, call) \
    WRONG(name, violation) { FAILS(INVALID_VALUE, call); }

REFUSED(empty_allocation, "size > 0", cuMemAlloc(&block, 0))
REFUSED(free_of_interior, "does not start", cuMemFree(device + 4))
REFUSED(free_of_unknown, "neither allocated", cuMemFree((CUdeviceptr)&block))
REFUSED(free_of_other_kind, "not for this call", cuMemFree((CUdeviceptr)pinned))
REFUSED(copy_past_end, "runs past the end", cuMemcpyHtoD(device + 1, pinned, BYTES))
REFUSED(fill_past_end, "runs past the end", cuMemsetD32(device, 0, INTS + 1))
REFUSED(misaligned_fill, "address % width", cuMemsetD32(device + 2, 0, 1))
REFUSED(host_as_device, "not device memory", cuMemcpyDtoD(device, (CUdeviceptr)&block, 1))
REFUSED(device_as_host, "no host address", cuMemcpyHtoD(device, (void *)(device + 8), 1))
REFUSED(null_host, "not mapped", cuMemcpyDtoH(NULL, device, 1))
REFUSED(copy_from_before, "starts before", cuMemcpy((CUdeviceptr)pinned, device - 4, 8))
REFUSED(overlapping_copy, "overlap", cuMemcpyDtoD(device, device + 4, 8))
REFUSED(peer_in_wrong_context, "not in the context",
        cuMemcpyPeer(device, push_new_context(), device + 8, primary, 4))
REFUSED(register_inaccessible, "not mapped", cuMemHostRegister(map_pages(BYTES, PROT_NONE), BYTES, 0))
REFUSED(unknown_pointer_attribute, "lacks pointer attribute",
        cuPointerGetAttribute(&block, CU_POINTER_ATTRIBUTE_P2P_TOKENS, device))

static void *registered(unsigned flags) {
    void *pages = map_pages(BYTES, PROT_READ | PROT_WRITE);
    OK(cuMemHostRegister(pages, BYTES, flags));
    return pages;
}

REFUSED(copy_to_read_only, "read-only", cuMemcpyDtoH(registered(CU_MEMHOSTREGISTER_READ_ONLY), device, 1))
REFUSED(unmapped_device_pointer, "DEVICEMAP", cuMemHostGetDevicePointer(&block, registered(0), 0))

WRONG(device_pointer_in_other_context, "PORTABLE") {
    void *pages = registered(CU_MEMHOSTREGISTER_DEVICEMAP);
    push_new_context();
    FAILS(INVALID_VALUE, cuMemHostGetDevicePointer(&block, pages, 0));
}

WRONG(double_free, "already freed") {
    OK(cuMemFree(device));
    FAILS(INVALID_VALUE, cuMemFree(device));
}

WRONG(use_after_free, "is in freed") {
    OK(cuMemFreeAsync(device, stream));
    FAILS(INVALID_VALUE, cuMemsetD8Async(device, 0, 1, stream));
}

WRONG(fill_in_other_context, "another context's") {
    push_new_context();
    FAILS(INVALID_VALUE, cuMemsetD8(device, 0, 1));
}

WRONG(free_under_copy, "still used by queued work") {
    OK(cuMemcpyHtoDAsync(device, pinned, 4, stream));
    OK(cuMemFree(device));
    OK(cuStreamSynchronize(stream));
}

WRONG(free_host_under_copy, "still used by queued work") {
    OK(cuMemcpyHtoDAsync(device, pinned, 4, stream));
    OK(cuMemFreeHost(pinned));
}

WRONG(unregister_under_copy, "still used by queued work") {
    void *pages = registered(0);
    OK(cuMemcpyHtoDAsync(device, pages, 4, stream));
    OK(cuMemHostUnregister(pages));
}

WRONG(unmap_under_copy, "unmapped while registered") {
    void *pages = registered(0);
    OK(cuMemcpyHtoDAsync(device, pages, 4, stream));
    munmap(pages, BYTES);
    FAILS(ILLEGAL_ADDRESS, cuStreamSynchronize(stream));
}

WRONG(unmap_under_deferred_copy, "unmapped under a copy") {
    void *pages = map_pages(BYTES, PROT_READ);
    gamboa_test_defer_pageable(1);
    OK(cuMemcpyHtoDAsync(device, pages, 4, stream));
    munmap(pages, BYTES);
    FAILS(ILLEGAL_ADDRESS, cuStreamSynchronize(stream));
}

WRONG(unmap_before_unregister, "unmapped while registered") {
    void *pages = registered(0);
    munmap(pages, BYTES);
    OK(cuMemHostUnregister(pages));
}

WRONG(unmapped_registration_handed_out_again, "unmapped while registered") {
    void *pages = map_pages(1 << 26, PROT_READ);
    OK(cuMemHostRegister(pages, 1 << 26, CU_MEMHOSTREGISTER_READ_ONLY));
    munmap(pages, 1 << 26);
    OK(cuMemAlloc(&block, 1 << 25));
}

WRONG(use_before_ordered_allocation, "before its stream reached") {
    OK(cuMemAllocAsync(&block, 4, other_stream));
    OK(cuMemsetD8Async(block, 0, 4, stream));
    FAILS(ILLEGAL_ADDRESS, cuStreamSynchronize(stream));
}

WRONG(ordered_free_under_other_stream, "still used by queued work") {
    OK(cuMemsetD8Async(device, 0, 4, other_stream));
    OK(cuMemFreeAsync(device, stream));
    OK(cuStreamSynchronize(stream));
}
