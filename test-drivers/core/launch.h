/* A kernel launch, as queued work. */
#pragma once
#include "kernel_runner.h"
#include "work.h"

/* Copies the arguments, and holds `module` and the memory that they point to. Logs a violation and
   returns NULL if an argument is memory that a kernel of this domain may not use. */
struct work *launch_create(const struct kernel_call *call, struct object *module,
                           const struct domain *domain);

/* Gathers the arguments from a pointer to each. A missing one is a violation. */
bool launch_pack(char *packed, const struct signature *signature, void **pointers);

static inline bool size_within(struct __gamboa_xyz size, unsigned x, unsigned y, unsigned z) {
    return size.x && size.y && size.z && size.x <= x && size.y <= y && size.z <= z;
}
