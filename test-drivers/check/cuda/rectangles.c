/* Two-dimensional copies, by a correct client and a wrong one. */
#include "fixture.h"

static CUresult copy_2d(CUdeviceptr to, size_t to_pitch, CUdeviceptr from, size_t from_pitch,
                        size_t width, size_t height, CUmemorytype type) {
    CUDA_MEMCPY2D shape = {.dstMemoryType = type, .dstDevice = to, .dstPitch = to_pitch,
                           .srcMemoryType = type, .srcDevice = from, .srcPitch = from_pitch,
                           .WidthInBytes = width, .Height = height};
    return cuMemcpy2DAsync(&shape, stream);
}

CORRECT(rectangle_from_pageable_memory_keeps_the_gaps) {
    int table[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    CUDA_MEMCPY2D shape = {.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = table, .srcPitch = 12,
                           .srcXInBytes = 4, .srcY = 1, .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                           .dstDevice = device, .dstPitch = 16, .WidthInBytes = 8, .Height = 2};
    OK(cuMemcpy2DAsync(&shape, stream));
    memset(table, 0, sizeof table);
    EQUAL(5, read_int(device));
    EQUAL((int)0xA5A5A5A5, read_int(device + 8));
    EQUAL(9, read_int(device + 20));
}

CORRECT(interleaved_rectangles_are_captured) {
    CUgraph graph;
    CUgraphExec executable;
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(copy_2d((CUdeviceptr)(pinned + 1), 8, (CUdeviceptr)pinned, 8, 4, INTS / 2,
               CU_MEMORYTYPE_UNIFIED));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
    pinned[INTS - 2] = 7;
    OK(cuGraphLaunch(executable, stream));
    OK(cuStreamSynchronize(stream));
    EQUAL(7, pinned[INTS - 1]);
    OK(cuGraphExecDestroy(executable));
    OK(cuGraphDestroy(graph));
}

#define REFUSED(name, violation, to_pitch, height, type)                              \
    WRONG(name, violation) {                                                          \
        FAILS(INVALID_VALUE,                                                          \
              copy_2d(device + 64, to_pitch, device, 32, 16, height, CU_MEMORYTYPE_##type)); \
    }

REFUSED(pitch_below_row, "a pitch of 8", 8, 2, DEVICE)
REFUSED(pitch_above_limit, "a pitch of 2147483648", 1ul << 31, 1, DEVICE)
REFUSED(last_row_past_end, "runs past the end", BYTES - 64 - 15, 2, DEVICE)
REFUSED(rows_overlap, "overlap", 32, 3, UNIFIED)
REFUSED(rectangle_in_array, "type ==", 32, 1, ARRAY)
