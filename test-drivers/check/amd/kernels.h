/* Code objects for the HIP and HSA cases. They share one source, as each compilation is slow. */
#pragma once
#include "check/harness.h"

/* scale(int *data, char factor, struct {int offset; int *sum;}) multiplies `data` in reverse order
   within each group, by way of static and dynamic group memory, and adds it all to `sum`.
   store(int *to, int value) takes at most 64 work-items and has no hidden arguments.
   speak() prints, follow(int **pointer) stores through two pointers, spill(int) needs private
   memory, and stop() traps. */
extern const char *const kernels_source;

struct scale_extra {
    int offset;
    int *sum;
};

struct binary compile(const char *source, const char *target);

/* An offload bundle with a host entry and the kernels for gfx942, then those for gfx90a. */
struct binary bundle_of_kernels(void);
