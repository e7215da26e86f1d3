/* Copies and fills. Each returns as early as the vendors' rules on synchronization let it. */
#pragma once
#include "core/transfer.h"

struct end {
    uintptr_t address;
    enum side side;
    size_t pitch;
};

enum timing { BLOCKING, ASYNC };

int copy(struct end to, struct end from, size_t size, void *stream, enum timing timing);
int copy_rows(struct end to, struct end from, struct extent extent, void *stream, enum timing timing);
int fill(uintptr_t to, uint32_t pattern, size_t width, size_t count, void *stream, enum timing timing);
