/* CUDA's cases start with device 0's primary context current. */
#pragma once
#include <cuda.h>

#include "check/harness.h"

#define FAILS(error, call) EQUAL(CUDA_ERROR_##error, call)

/* The fixture: two non-blocking streams, an event, and BYTES each of device and pinned memory. */
extern CUcontext primary;
extern CUstream stream, other_stream;
extern CUevent event;
extern CUdeviceptr device;
extern int *pinned;

CUcontext push_new_context(void);
int read_int(CUdeviceptr address);

struct compiled {
    struct binary ptx, cubin;
};

/* `options` ends in NULL. */
struct compiled compile_with(const char *source, const char *const *options);
struct compiled compile(const char *source);
struct binary pack_fatbin(struct binary content, bool is_ptx, bool compress);

/* The kernel `k` of the source. Its module is `module`, which goes with the fixture. */
CUfunction kernel_of(const char *source);
extern CUmodule module;

#define LAUNCH(function, groups, items, shared, ...) \
    cuLaunchKernel(function, groups, 1, 1, items, 1, 1, shared, stream, (void *[]){__VA_ARGS__}, NULL)
