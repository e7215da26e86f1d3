/* Copies, fills and stream-ordered allocation, as queued work. */
#pragma once
#include "memory.h"
#include "work.h"

/* One end of a transfer. */
struct place {
    uintptr_t address;
    struct allocation *allocation; /* NULL for pageable memory */
    size_t pitch;                  /* from one row of a copy to the next */
};

/* A plain copy is one row. */
struct extent {
    size_t width, height;
};

/* From the first byte of the first row to the last byte of the last. */
static inline size_t extent_span(struct extent extent, size_t pitch) {
    return (extent.height - 1) * pitch + extent.width;
}

enum side { SIDE_ANY, SIDE_HOST, SIDE_DEVICE };

struct transfer_settings {
    bool corrupt, defer_pageable;
};
extern struct transfer_settings transfer_settings;

/* Finds the memory and checks the range against it. Logs a violation and returns false if bad. */
bool place_resolve(struct place *place, uintptr_t address, size_t size, enum side side, bool write);

/* The same for a place that holds its address and pitch. */
bool place_resolve_rows(struct place *place, struct extent extent, enum side side, bool write);

/* Whether the two share a byte. Rows that only interleave do not. */
bool places_overlap(struct place a, struct place b, struct extent extent);

struct work *copy_create(struct place to, struct place from, struct extent extent);

/* Reads the source now, without the lock. NULL if there is no room to hold it. */
struct work *copy_create_staged(struct place to, struct place from, struct extent extent);

/* Repeats the low `width` bytes of the pattern over `size` bytes. */
struct work *fill_create(struct place to, size_t size, uint32_t pattern, size_t width);

struct work *ordered_allocation_create(struct allocation *allocation);
struct work *ordered_free_create(struct allocation *allocation);
