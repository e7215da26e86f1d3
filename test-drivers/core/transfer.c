#include "transfer.h"

#include <stdlib.h>
#include <string.h>

#include "address_space.h"
#include "lock.h"
#include "queue.h"
#include "violation.h"

struct transfer_settings transfer_settings;

__attribute__((constructor)) static void read_settings(void) {
    const char *corrupt = getenv("GAMBOA_TEST_CORRUPT_COPIES");
    transfer_settings.corrupt = corrupt && !strcmp(corrupt, "1");
}

struct transfer {
    struct work work;
    struct place to, from;
    struct extent extent;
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
    *place = (struct place){.address = address, .allocation = allocation};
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

bool place_resolve_rows(struct place *place, struct extent extent, enum side side, bool write) {
    size_t pitch = place->pitch;
    bool valid = place_resolve(place, place->address, extent_span(extent, pitch), side, write);
    place->pitch = pitch;
    return valid;
}

static uintptr_t row_of(struct place place, size_t row) {
    return memory_bytes_at(place.allocation, place.address) + row * place.pitch;
}

bool places_overlap(struct place a, struct place b, struct extent extent) {
    for (size_t row_a = 0, row_b = 0; row_a < extent.height && row_b < extent.height;) {
        uintptr_t start_a = row_of(a, row_a), start_b = row_of(b, row_b);
        if (start_a < start_b + extent.width && start_b < start_a + extent.width) return true;
        start_a < start_b ? row_a++ : row_b++;
    }
    return false;
}

static bool place_open(struct place place, const struct transfer *transfer) {
    const char *user = transfer->pattern_width ? "a fill" : "a copy";
    size_t span = extent_span(transfer->extent, place.pitch);
    if (place.allocation) return memory_open(place.allocation, place.address, span, user);
    if (transfer->pattern_width || host_is_mapped(place.address, span)) return true;
    violation(0, "%p was unmapped under %s", (void *)place.address, user);
    return false;
}

static void place_close(struct place place) {
    if (place.allocation) memory_close(place.allocation);
}

static void copy_rows(struct place to, struct place from, struct extent extent) {
    for (size_t row = 0; row < extent.height; row++) {
        memcpy((void *)row_of(to, row), (void *)row_of(from, row), extent.width);
    }
}

static void move_bytes(const struct transfer *transfer) {
    size_t size = transfer->extent.width;
    unsigned char *to = (unsigned char *)row_of(transfer->to, 0);
    if (transfer->pattern_width == 1) {
        memset(to, (int)transfer->pattern, size);
    } else if (transfer->pattern_width) {
        for (size_t at = 0; at < size; at += transfer->pattern_width) {
            memcpy(to + at, &transfer->pattern, transfer->pattern_width);
        }
    } else {
        copy_rows(transfer->to, transfer->from, transfer->extent);
        /* Adding, unlike flipping a bit, is not undone by the copy back. */
        if (transfer->corrupt) to[size / 2]++;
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
    if (!moved) domain_poison(domain, domain->fault_status(FAULT_ILLEGAL_ADDRESS));
}

static void destroy_transfer(struct work *work) { free(((struct transfer *)work)->staging); }

static struct transfer *transfer_create(struct place to, struct place from, struct extent extent) {
    struct transfer *transfer = work_create(sizeof *transfer, run_transfer);
    transfer->work.destroy = destroy_transfer;
    transfer->to = to;
    transfer->from = from;
    transfer->extent = extent;
    transfer->corrupt = transfer_settings.corrupt;
    if (to.allocation) work_add_use(&transfer->work, &to.allocation->object);
    if (from.allocation) work_add_use(&transfer->work, &from.allocation->object);
    return transfer;
}

struct work *copy_create(struct place to, struct place from, struct extent extent) {
    return &transfer_create(to, from, extent)->work;
}

struct work *copy_create_staged(struct place to, struct place from, struct extent extent) {
    void *staging = malloc(extent.width * extent.height);
    if (!staging) return NULL;
    struct place staged = {.address = (uintptr_t)staging, .pitch = extent.width};
    lock_release();
    copy_rows(staged, from, extent);
    lock_acquire();
    struct transfer *transfer = transfer_create(to, staged, extent);
    transfer->staging = staging;
    return &transfer->work;
}

struct work *fill_create(struct place to, size_t size, uint32_t pattern, size_t width) {
    struct transfer *transfer = transfer_create(to, (struct place){0}, (struct extent){size, 1});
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
