/* Memory for the driver's own small records. Needs no lock. */
#pragma once
#include <stdlib.h>
#include <unistd.h>

/* A driver may not end the process, and failing here would pass for a device error, so an
   exhausted heap is waited out. Sizes that the caller chooses never come through here. */
static inline void *heap_zeroed(size_t size) {
    void *block;
    while (!(block = calloc(1, size ? size : 1))) usleep(1000);
    return block;
}

static inline void *heap_resize(void *block, size_t size) {
    void *resized;
    while (!(resized = realloc(block, size))) usleep(1000);
    return resized;
}
