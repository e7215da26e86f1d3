/* Runs a grid on the calling thread, one group after another. */
#pragma once
#include "object.h"
#include "shim/abi.h"
#include "signature.h"

struct kernel_call {
    void *library; /* from host_program_load */
    int index;     /* of the kernel in the program's interface */
    const struct signature *signature;
    struct __gamboa_xyz groups, group_size;
    size_t dynamic_shared_bytes;
    const char *arguments; /* packed as the signature says */
    struct allocation **aliases; /* that arguments named, and that now point at the host's bytes */
    int alias_count;
};

/* Call without the lock. */
enum fault kernel_run(const struct kernel_call *call, struct domain *domain);
