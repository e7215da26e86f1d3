/* The limits of compute capability 9.0 that the driver both reports and enforces. */
#pragma once
#include "core/pose.h"

enum {
    ARCHITECTURE = 90,
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_Z = 64,
    MAX_GRID_X = 0x7fffffff,
    MAX_GRID_YZ = 65535,
    DEFAULT_SHARED_BYTES = 48 * 1024,
    OPT_IN_SHARED_BYTES = 227 * 1024,
    MAX_PITCH = 0x7fffffff,
    MULTIPROCESSORS = 132,
    GROUPED_MULTIPROCESSORS = 120, /* those that clusters can fill, as a chip's parts differ in size */
};

static inline bool pins_read_only_pages(void) {
    return !posing_as("pageable-access") && !posing_as("no-read-only-pinning");
}

static inline bool cards_are_peers(void) {
    const char *refused = getenv("GAMBOA_TEST_NO_PEERS");
    return !refused || !*refused;
}
