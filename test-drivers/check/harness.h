/* Each case runs in a process of its own, on a fresh driver with device 0's primary context current. */
#pragma once
#include <cuda.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/control.h"

enum start { WITH_FIXTURE, BEFORE_INIT };

void case_register(const char *name, void (*body)(void), enum start start, const char *violation);
void case_fail(const char *file, int line, const char *what, long actual) __attribute__((noreturn));

#define CASE(name, start, violation)                                 \
    static void name(void);                                          \
    __attribute__((constructor)) static void register_##name(void) { \
        case_register(#name, name, start, violation);                \
    }                                                                \
    static void name(void)

/* Passes if it ends with no violation, and with no leak once the fixture is gone. */
#define CORRECT(name) CASE(name, WITH_FIXTURE, NULL)

/* Passes if it ends with exactly one violation, which holds this text. */
#define WRONG(name, violation) CASE(name, WITH_FIXTURE, violation)

#define EQUAL(expected, expression)                                                   \
    do {                                                                              \
        long actual = (long)(expression);                                             \
        if (actual != (long)(expected)) case_fail(__FILE__, __LINE__, #expression, actual); \
    } while (0)
#define CHECK(condition) EQUAL(true, !!(condition))
#define OK(call) EQUAL(CUDA_SUCCESS, call)
#define FAILS(error, call) EQUAL(CUDA_ERROR_##error, call)

enum { BYTES = 4096, INTS = BYTES / sizeof(int) };

/* The fixture: two non-blocking streams, an event, and BYTES each of device and pinned memory. */
extern CUcontext primary;
extern CUstream stream, other_stream;
extern CUevent event;
extern CUdeviceptr device;
extern int *pinned;

CUcontext push_new_context(void);
void *map_pages(size_t size, int protection);
int read_int(CUdeviceptr address);
bool host_can_read(CUdeviceptr address);
void on_other_thread(void (*body)(void));

struct binary {
    char *bytes;
    size_t size;
};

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

#define KERNEL "extern \"C\" __global__ void k"
#define LAUNCH(function, groups, items, shared, ...) \
    cuLaunchKernel(function, groups, 1, 1, items, 1, 1, shared, stream, (void *[]){__VA_ARGS__}, NULL)
