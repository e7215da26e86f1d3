/* How every entry point begins. */
#pragma once
#include <cuda.h>
#include <cudaTypedefs.h>

#include "core/calls.h"
#include "core/lock.h"
#include "core/violation.h"

/* The driver version that this build poses as. Entry points newer than it are left out. */
#ifndef POSED_VERSION
#define POSED_VERSION CUDA_VERSION
#endif

#define TRY(expression)                  \
    do {                                 \
        CUresult tried = (expression);   \
        if (tried) return tried;         \
    } while (0)

/* An argument that no correct client passes. */
#define REQUIRE(condition)                                                                  \
    do {                                                                                    \
        if (!(condition)) {                                                                 \
            return violation(CUDA_ERROR_INVALID_VALUE, "bad argument: expected %s", #condition); \
        }                                                                                   \
    } while (0)

/* Takes the lock for the whole call, counts the call and fails it if a test asked for that. */
#define ENTER_BEFORE_INIT()                                   \
    static struct entry_point entry = {.name = __func__};     \
    LOCK_SCOPE();                                             \
    TRY(entry_begin(&entry))

#define ENTER()          \
    ENTER_BEFORE_INIT(); \
    TRY(entry_require_init())

CUresult entry_begin(struct entry_point *entry);
CUresult entry_require_init(void);
CUresult device_require(CUdevice device);

/* Tells threads apart for good, which pthread_t does not. */
unsigned long thread_number(void);
