/* A fiber runs work-items back to back until one stops at a barrier, and only then does the next
   fiber start. A kernel without barriers thus costs two switches per group. */
#include "kernel_runner.h"

#include <dlfcn.h>
#include <stdio.h>

#include "fiber.h"
#include "heap.h"
#include "kernel_memory.h"
#include "lock.h"
#include "violation.h"

struct fiber {
    void *state; /* NULL once it has run out of work-items */
    struct __gamboa_xyz item;
};

struct run {
    const struct kernel_call *call;
    struct __gamboa_view view;
    struct kernel_memory memory;
    struct __gamboa_xyz next_item; /* z reaches the group's depth when all have started */
    char *stacks;
    struct window stack; /* of the running fiber */
    void *scheduler;
    struct fiber *fiber;
    struct __gamboa_votes votes, last_votes;
    enum fault fault;
    struct fiber fibers[];
};

static _Thread_local struct run *active;

/* Leaves the kernel for good; its stacks hold nothing to clean up. */
static void stop(struct run *run, enum fault fault) {
    run->fault = fault;
    fiber_switch(&run->fiber->state, run->scheduler);
}

static void on_access(const void *pointer, size_t size, size_t alignment, int write) {
    struct run *run = active;
    uintptr_t address = (uintptr_t)pointer;
    if (!size || window_holds(run->stack, address, size)) return;
    enum fault fault = kernel_memory_admit(&run->memory, address, size, alignment, write);
    if (fault) stop(run, fault);
}

static struct __gamboa_votes on_barrier(int vote) {
    struct run *run = active;
    run->votes.arrived++;
    run->votes.agreed += vote != 0;
    run->fiber->item = *run->view.item;
    fiber_switch(&run->fiber->state, run->scheduler);
    *run->view.item = run->fiber->item;
    return run->last_votes;
}

static void on_stop(enum __gamboa_reason reason) {
    if (reason == __gamboa_divided_by_zero) {
        LOCK_SCOPE();
        violation(0, "kernel %s divides an integer by zero", active->memory.kernel_name);
    }
    stop(active, reason == __gamboa_assertion_failed ? FAULT_ASSERT : FAULT_TRAP);
}

static const struct __gamboa_hooks hooks = {on_access, on_barrier, on_stop};

static bool items_remain(const struct run *run) {
    return run->next_item.z < run->call->group_size.z;
}

static void run_items(void) {
    struct run *run = active;
    struct __gamboa_xyz *next = &run->next_item, size = run->call->group_size;
    while (items_remain(run)) {
        run->view.item->x = next->x;
        run->view.item->y = next->y;
        run->view.item->z = next->z;
        if (++next->x == size.x) next->x = 0, next->y++;
        if (next->y == size.y) next->y = 0, next->z++;
        run->view.kernels[run->call->index](run->call->arguments);
    }
    void *finished;
    run->fiber->state = NULL;
    fiber_switch(&finished, run->scheduler);
}

static char *stack_of(const struct run *run, int fiber) {
    return run->stacks + (size_t)fiber * FIBER_STACK_BYTES;
}

static void resume(struct run *run, int fiber) {
    run->fiber = &run->fibers[fiber];
    run->stack = (struct window){(uintptr_t)stack_of(run, fiber), FIBER_STACK_BYTES};
    fiber_switch(&run->scheduler, run->fiber->state);
}

static void run_group(struct run *run, struct __gamboa_xyz group) {
    /* The built-in indices lie among the shared variables, so they are set after the poison. */
    kernel_memory_poison_shared(&run->memory);
    *run->view.group = group;
    *run->view.groups = run->call->groups;
    *run->view.group_size = run->call->group_size;
    run->next_item = (struct __gamboa_xyz){0, 0, 0};

    int started = 0;
    for (; items_remain(run) && !run->fault; started++) {
        run->fibers[started].state = fiber_prepare(stack_of(run, started), run_items);
        resume(run, started);
    }
    /* As on the hardware, a barrier does not wait for work-items that have returned. */
    while (run->votes.arrived && !run->fault) {
        run->last_votes = run->votes;
        run->votes = (struct __gamboa_votes){0, 0};
        for (int fiber = 0; fiber < started && !run->fault; fiber++) {
            if (run->fibers[fiber].state) resume(run, fiber);
        }
    }
}

/* Groups run in no promised order; backwards is the one that a kernel is least likely to assume. */
static void run_grid(struct run *run) {
    struct __gamboa_xyz groups = run->call->groups;
    for (unsigned z = groups.z; z--;) {
        for (unsigned y = groups.y; y--;) {
            for (unsigned x = groups.x; x--;) {
                run_group(run, (struct __gamboa_xyz){x, y, z});
                if (run->fault) return;
            }
        }
    }
}

enum fault kernel_run(const struct kernel_call *call, struct domain *domain) {
    __gamboa_binder *bind = (__gamboa_binder *)dlsym(call->library, "__gamboa_bind");
    char *stacks = bind ? fiber_stacks_take() : NULL;
    if (!stacks) {
        LOCK_SCOPE();
        return violation(FAULT_TRAP, "the test driver cannot start kernel %s", call->signature->name);
    }
    size_t items = (size_t)call->group_size.x * call->group_size.y * call->group_size.z;
    struct run *run = heap_zeroed(sizeof *run + items * sizeof *run->fibers);
    run->call = call;
    run->stacks = stacks;
    bind(&hooks, &run->view);
    run->memory = (struct kernel_memory){
        .kernel_name = call->signature->name,
        .domain = domain,
        .aliases = call->aliases,
        .alias_count = call->alias_count,
        .dynamic = {(uintptr_t)run->view.dynamic_shared, __gamboa_max_dynamic_shared},
        .dynamic_bytes = call->dynamic_shared_bytes,
    };
    kernel_memory_locate(&run->memory, call->library);

    active = run;
    run_grid(run);
    fflush(stdout); /* a kernel's printf is due by the end of the wait */

    enum fault fault = run->fault;
    kernel_memory_close(&run->memory);
    fiber_stacks_return(stacks);
    free(run);
    return fault;
}
