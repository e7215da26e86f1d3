/* How every entry point begins. */
#pragma once
#include <cuda.h>
#include <cudaTypedefs.h>

#include "streams/status.h"

/* The driver version that this build poses as. Entry points newer than it are left out. */
#ifndef POSED_VERSION
#define POSED_VERSION CUDA_VERSION
#endif

#define SAME_IN_CUDA(name, hip_name, number) _Static_assert(CUDA_ERROR_##name == number, #name);
SHARED_STATUSES(SAME_IN_CUDA)

/* Takes the lock for the whole call, counts the call and fails it if a test asked for that. */
#define ENTER_BEFORE_INIT()                                   \
    static struct entry_point entry = {.name = __func__};     \
    LOCK_SCOPE();                                             \
    TRY(entry_begin(&entry))

#define ENTER()          \
    ENTER_BEFORE_INIT(); \
    TRY(entry_require_init())

/* Set before ENTER by a call that needs no context: whose context a sticky failure poisons. */
extern _Thread_local const struct object *entry_subject;

CUresult entry_begin(struct entry_point *entry);
CUresult entry_require_init(void);
