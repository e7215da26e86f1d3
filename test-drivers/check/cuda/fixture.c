#include "fixture.h"

CUcontext primary;
CUstream stream, other_stream;
CUevent event;
CUdeviceptr device;
CUmodule module;
int *pinned;

CUcontext push_new_context(void) {
    CUcontext context;
    OK(cuCtxCreate(&context, NULL, 0, 1));
    return context;
}

int read_int(CUdeviceptr address) {
    int value;
    OK(cuMemcpyDtoHAsync(&value, address, sizeof value, stream));
    return value;
}

void fixture_set_up(void) {
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&primary, 0));
    OK(cuCtxPushCurrent(primary));
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cuStreamCreate(&other_stream, CU_STREAM_NON_BLOCKING));
    OK(cuEventCreate(&event, 0));
    OK(cuMemAlloc(&device, BYTES));
    OK(cuMemHostAlloc((void **)&pinned, BYTES, CU_MEMHOSTALLOC_DEVICEMAP));
}

void fixture_tear_down(void) {
    OK(cuCtxSynchronize());
    if (module) OK(cuModuleUnload(module));
    OK(cuMemFreeHost(pinned));
    OK(cuMemFree(device));
    OK(cuEventDestroy(event));
    OK(cuStreamDestroy(other_stream));
    OK(cuStreamDestroy(stream));
    OK(cuCtxPopCurrent(NULL));
}
