#include "dispatch.h"

#include <string.h>

#include "amd/program.h"
#include "pool.h"

enum { KERNARG_ALIGNMENT = 16 };

struct shape {
    unsigned dimensions, grid[3], group[3];
    size_t dynamic_bytes;
};

static bool check_axes(const struct shape *shape) {
    if (shape->dimensions < 1 || shape->dimensions > 3) {
        return violation(false, "the setup field is %#x, not 1 to 3 dimensions", shape->dimensions);
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned grid = shape->grid[axis], group = shape->group[axis];
        const char *problem =
            !group || grid < group                  ? "is empty or smaller than its group"
            : axis >= shape->dimensions && grid > 1 ? "lies beyond the packet's dimensions"
            : grid % group                          ? "is not in whole groups, as HIP code assumes"
                                                    : NULL;
        if (!problem) continue;
        return violation(false, "axis %u, of %u work-items in groups of %u, %s", axis, grid, group,
                         problem);
    }
    return true;
}

static bool check_segments(const hsa_kernel_dispatch_packet_t *packet, const struct kernel *kernel) {
    size_t group = kernel->signature->static_shared_bytes, private = kernel->layout->private_bytes;
    if (packet->group_segment_size >= group && packet->private_segment_size >= private) return true;
    return violation(false, "%s needs %zu bytes of group and %zu of private memory, not %u and %u",
                     kernel->signature->name, group, private, packet->group_segment_size,
                     packet->private_segment_size);
}

static const char *kernarg_problem(const struct allocation *allocation, uintptr_t address,
                                   const struct kernel *kernel, int agent) {
    if (!memory_is_live(allocation) || !(pool_of(allocation)->flags & KERNARG) ||
        allocation->kind != MEMORY_PINNED) {
        return "are not in live memory of the kernarg pool";
    }
    if (!agent_reaches(agent, allocation)) return "are in memory that the agent was not allowed";
    if (address % KERNARG_ALIGNMENT || address % kernel->layout->kernarg_alignment) {
        return "are misaligned";
    }
    bool fits = kernel->layout->kernarg_bytes <= allocation->base + allocation->size - address;
    return fits ? NULL : "run past the end of their memory";
}

/* What a hidden argument must hold; false for the kinds that follow from no packet. */
static bool expected_value(const char *kind, const struct shape *shape, uint64_t *value) {
    unsigned axis = (unsigned)(kind[strlen(kind) - 1] - 'x') % 3;
    if (strstr(kind, "_block_count_")) {
        *value = shape->grid[axis] / shape->group[axis];
    } else if (strstr(kind, "_group_size_")) {
        *value = shape->group[axis];
    } else if (strstr(kind, "_remainder_") || strstr(kind, "_global_offset_")) {
        *value = 0;
    } else if (strstr(kind, "_grid_dims")) {
        *value = shape->dimensions;
    } else if (strstr(kind, "_dynamic_lds_size")) {
        *value = shape->dynamic_bytes;
    } else {
        return false;
    }
    return true;
}

static bool check_hidden(const struct kernel *kernel, const char *kernarg, const struct shape *shape) {
    for (int i = 0; i < kernel->layout->hidden_count; i++) {
        struct hidden_argument argument = kernel->layout->hidden[i];
        uint64_t actual = 0, expected;
        if (argument.size <= sizeof actual) memcpy(&actual, kernarg + argument.offset, argument.size);
        if (expected_value(argument.kind, shape, &expected) && actual != expected) {
            return violation(false, "%s of %s is %lu, not %lu", argument.kind,
                             kernel->signature->name, actual, expected);
        }
        bool is_service = strstr(argument.kind, "_hostcall_") || strstr(argument.kind, "_printf_") ||
                          strstr(argument.kind, "_heap_");
        /* The kernels that call constructors list every service, so the metadata proves no need. */
        bool in_doubt = !strncmp(kernel->signature->name, "amdgcn.device.", 14);
        if (is_service && !in_doubt && !memory_is_live(memory_at(actual))) {
            return violation(false, "%s needs memory behind its %s", kernel->signature->name,
                             argument.kind);
        }
    }
    return true;
}

struct work *dispatch_decode(const hsa_kernel_dispatch_packet_t *packet, const struct domain *domain,
                             size_t *kernarg_bytes) {
    const struct kernel *kernel = object_require(&kernel_type, (void *)packet->kernel_object);
    if (!kernel || !check_segments(packet, kernel)) return NULL;
    struct shape shape = {
        packet->setup,
        {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z},
        {packet->workgroup_size_x, packet->workgroup_size_y, packet->workgroup_size_z},
        packet->group_segment_size - kernel->signature->static_shared_bytes,
    };
    if (!check_axes(&shape)) return NULL;

    uintptr_t address = (uintptr_t)packet->kernarg_address;
    struct allocation *kernarg = kernel->layout->kernarg_bytes ? memory_at(address) : NULL;
    const char *problem =
        kernel->layout->kernarg_bytes ? kernarg_problem(kernarg, address, kernel, domain->device) : NULL;
    if (problem) {
        violation(0, "the arguments of %s at %p %s", kernel->signature->name, (void *)address, problem);
        return NULL;
    }
    if (!check_hidden(kernel, packet->kernarg_address, &shape)) return NULL;

    struct __gamboa_xyz size = {shape.group[0], shape.group[1], shape.group[2]};
    struct __gamboa_xyz groups = {shape.grid[0] / size.x, shape.grid[1] / size.y, shape.grid[2] / size.z};
    struct work *work =
        kernel_launch(kernel, groups, size, shape.dynamic_bytes, packet->kernarg_address, domain);
    if (work && kernarg) work_add_use(work, &kernarg->object);
    *kernarg_bytes = kernel->layout->kernarg_bytes;
    return work;
}
