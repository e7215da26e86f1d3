/* Decides which addresses a running kernel may touch. Call these without the lock. */
#pragma once
#include "memory.h"

struct window {
    uintptr_t base;
    size_t size;
};

static inline bool window_holds(struct window window, uintptr_t address, size_t size) {
    return address - window.base < window.size && size <= window.base + window.size - address;
}

struct kernel_memory {
    const char *kernel_name;
    struct domain *domain;
    struct window image;         /* the program's constants and variables */
    struct window shared;        /* this thread's copy of all its __shared__ variables */
    struct window dynamic;       /* the part of `shared` set aside for dynamic shared memory */
    size_t dynamic_bytes;        /* how much of that the launch asked for */
    struct window pageable;      /* unregistered host memory that it has been let read */
    struct allocation **opened;  /* what the kernel has touched so far */
    int opened_count;
    struct allocation **aliases; /* as in the kernel_call */
    int alias_count;
};

/* Finds `image` and `shared` of a loaded program, whose thread-local data must exist by now. */
void kernel_memory_locate(struct kernel_memory *memory, void *library);

void kernel_memory_poison_shared(const struct kernel_memory *memory);

/* Opens allocations on first touch. Anything but FAULT_NONE has been logged as a violation. */
enum fault kernel_memory_admit(struct kernel_memory *memory, uintptr_t address, size_t size,
                               size_t alignment, bool write);

void kernel_memory_close(struct kernel_memory *memory);
