/* Every range that a device knows. Device memory is inaccessible except while work runs on it. */
#pragma once
#include <stdint.h>

#include "object.h"

enum { DEVICE_COUNT = 2, POISON_BYTE = 0xA5 };
#define DEVICE_MEMORY_BYTES ((size_t)1 << 30)

enum memory_kind { MEMORY_DEVICE, MEMORY_MANAGED, MEMORY_PINNED, MEMORY_REGISTERED };

struct allocation {
    struct object object;
    enum memory_kind kind;
    uintptr_t base;
    size_t size;
    int device;
    unsigned long long id;
    bool read_only;
    bool portable;      /* kernels of other domains may use it */
    bool device_mapped; /* the client asked for a device address */
    bool unborn;        /* stream-ordered, and the stream has not reached the allocation */
    bool freeing;       /* a stream-ordered free is queued */
    bool poisoned;
    int openings;
    uintptr_t open_from, open_to; /* spans all that is accessible while there are openings */
};

/* NULL when out of memory. Stream-ordered memory has a device but no owner. */
struct allocation *memory_allocate(enum memory_kind kind, size_t size, int device,
                                   struct domain *owner);
struct allocation *memory_register(uintptr_t base, size_t size, struct domain *owner);

/* An allocation that overlaps the range. Freed ones are found too, unregistered ones are not. */
struct allocation *memory_overlapping(uintptr_t base, size_t size);

static inline struct allocation *memory_at(uintptr_t address) {
    return memory_overlapping(address, 1);
}

/* Whether new work may name it. */
static inline bool memory_is_live(const struct allocation *allocation) {
    return allocation && allocation->object.alive && !allocation->freeing;
}

bool memory_reachable_from(const struct allocation *allocation, const struct domain *domain);

/* Marks a queued free: the bytes count as available and the allocation as no leak. */
void memory_begin_free(struct allocation *allocation);

/* Frees or unregisters. Queued work that still uses the memory is a violation. */
void memory_free(struct allocation *allocation);

/* Lets running work touch a range of it. Logs a violation and returns false if it is not there. */
bool memory_open(struct allocation *allocation, uintptr_t address, size_t size, const char *user);
void memory_close(struct allocation *allocation);

size_t memory_available(int device);
