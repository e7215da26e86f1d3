#include "transfer.h"

#include <stdlib.h>
#include <string.h>

#include "address_space.h"
#include "lock.h"
#include "queue.h"
#include "vendor.h"
#include "violation.h"

struct transfer_settings transfer_settings;

struct transfer {
    struct work work;
    struct place to, from;
    size_t size;
    void *staging;
    bool corrupt;
    uint32_t pattern;
    size_t pattern_width; /* 0 for a copy */
};

struct lifetime_step {
    struct work work;
    struct allocation *allocation;
};

static const char *pageable_problem(uintptr_t address, size_t size, enum side side) {
    if (side == SIDE_DEVICE) return "is not device memory";
    return host_is_mapped(address, size) ? NULL : "is not mapped";
}

static const char *range_problem(const struct allocation *allocation, uintptr_t address,
                                 size_t size, enum side side, bool write) {
    if (!memory_is_live(allocation)) return "is in freed";
    if (size > allocation->base + allocation->size - address) return "runs past the end of";
    if (side == SIDE_HOST && allocation->kind == MEMORY_DEVICE) return "is no host address but in";
    if (write && allocation->read_only) return "is in read-only";
    return NULL;
}

bool place_resolve(struct place *place, uintptr_t address, size_t size, enum side side, bool write) {
    struct allocation *allocation = memory_at(address);
    *place = (struct place){address, allocation};
    const char *problem = allocation ? range_problem(allocation, address, size, side, write)
                                     : pageable_problem(address, size, side);
    if (!problem && !allocation && (allocation = memory_overlapping(address, size))) {
        problem = "starts before";
    }
    if (!problem) return true;
    violation(0, "%s %p (%zu bytes) %s%s%s", write ? "destination" : "source", (void *)address, size,
              problem, allocation ? " " : "", allocation ? object_label(&allocation->object) : "");
    return false;
}

static bool place_open(struct place place, const struct transfer *transfer) {
    const char *user = transfer->pattern_width ? "a fill" : "a copy";
    if (place.allocation) return memory_open(place.allocation, place.address, transfer->size, user);
    if (!place.address || host_is_mapped(place.address, transfer->size)) return true;
    violation(0, "%p was unmapped under %s", (void *)place.address, user);
    return false;
}

static void place_close(struct place place) {
    if (place.allocation) memory_close(place.allocation);
}

static void move_bytes(const struct transfer *transfer) {
    unsigned char *to = (unsigned char *)transfer->to.address;
    if (transfer->pattern_width == 1) {
        memset(to, (int)transfer->pattern, transfer->size);
    } else if (transfer->pattern_width) {
        for (size_t at = 0; at < transfer->size; at += transfer->pattern_width) {
            memcpy(to + at, &transfer->pattern, transfer->pattern_width);
        }
    } else {
        const void *from = transfer->staging ? transfer->staging : (void *)transfer->from.address;
        memcpy(to, from, transfer->size);
        /* Adding, unlike flipping a bit, is not undone by the copy back. */
        if (transfer->corrupt) to[transfer->size / 2]++;
    }
}

static void run_transfer(struct work *work, struct domain *domain) {
    struct transfer *transfer = (struct transfer *)work;
    bool moved = false;
    if (place_open(transfer->to, transfer)) {
        if (place_open(transfer->from, transfer)) {
            lock_release();
            move_bytes(transfer);
            lock_acquire();
            moved = true;
            place_close(transfer->from);
        }
        place_close(transfer->to);
    }
    if (!moved) domain_poison(domain, vendor_fault_status(FAULT_ILLEGAL_ADDRESS));
}

static void destroy_transfer(struct work *work) { free(((struct transfer *)work)->staging); }

static struct transfer *transfer_create(struct place to, struct place from, size_t size) {
    struct transfer *transfer = work_create(sizeof *transfer, run_transfer);
    transfer->work.destroy = destroy_transfer;
    transfer->to = to;
    transfer->from = from;
    transfer->size = size;
    transfer->corrupt = transfer_settings.corrupt;
    if (to.allocation) work_add_use(&transfer->work, &to.allocation->object);
    if (from.allocation) work_add_use(&transfer->work, &from.allocation->object);
    return transfer;
}

struct work *copy_create(struct place to, struct place from, size_t size) {
    return &transfer_create(to, from, size)->work;
}

struct work *copy_create_staged(struct place to, struct place from, size_t size) {
    void *staging = malloc(size);
    if (!staging) return NULL;
    lock_release();
    memcpy(staging, (void *)from.address, size);
    lock_acquire();
    struct transfer *transfer = transfer_create(to, (struct place){0}, size);
    transfer->staging = staging;
    return &transfer->work;
}

struct work *fill_create(struct place to, size_t size, uint32_t pattern, size_t width) {
    struct transfer *transfer = transfer_create(to, (struct place){0}, size);
    transfer->pattern = pattern;
    transfer->pattern_width = width;
    return &transfer->work;
}

static void run_allocation(struct work *work, struct domain *domain) {
    (void)domain;
    ((struct lifetime_step *)work)->allocation->unborn = false;
}

static void run_free(struct work *work, struct domain *domain) {
    struct allocation *allocation = ((struct lifetime_step *)work)->allocation;
    if (domain->sticky_status) {
        object_retire(&allocation->object);
    } else {
        memory_free(allocation);
    }
}

static struct work *lifetime_step_create(struct allocation *allocation,
                                         void (*run)(struct work *, struct domain *)) {
    struct lifetime_step *step = work_create(sizeof *step, run);
    step->work.survives_faults = true;
    step->allocation = allocation;
    return &step->work;
}

struct work *ordered_allocation_create(struct allocation *allocation) {
    struct work *work = lifetime_step_create(allocation, run_allocation);
    allocation->unborn = true;
    work_add_use(work, &allocation->object);
    return work;
}

struct work *ordered_free_create(struct allocation *allocation) {
    memory_begin_free(allocation);
    return lifetime_step_create(allocation, run_free);
}
