/* HIP's cases start on device 0. What HIP shares with CUDA is checked in full there. */
#pragma once
#include <hip/hip_runtime_api.h>

#include "check/amd/kernels.h"

#define FAILS(error, call) EQUAL(hipError##error, call)

/* The fixture: a non-blocking stream, and BYTES each of device and pinned memory. */
extern hipStream_t stream;
extern int *device, *pinned;

/* Loads the kernels for device 0 as `module`, which goes with the fixture. */
hipFunction_t kernel_named(const char *name);
extern hipModule_t module;

int read_int(const int *address);
int *registered_page(unsigned flags);

/* A function of the driver that poses as ROCm 5. */
#define OLD(name) ((__typeof__(name) *)old_symbol(#name))
void *old_symbol(const char *name);

#define LAUNCH(function, groups, items, shared, ...)                                              \
    hipModuleLaunchKernel(function, groups, 1, 1, items, 1, 1, shared, stream, (void *[]){__VA_ARGS__}, \
                          NULL)
