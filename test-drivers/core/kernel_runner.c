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
    enum { RUNNABLE, AT_BARRIER, AT_EXCHANGE } waits;
    struct __gamboa_exchange *exchange;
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
    int exchanging; /* fibers that wait for other lanes */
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

static void suspend(struct run *run) {
    run->fiber->item = *run->view.item;
    fiber_switch(&run->fiber->state, run->scheduler);
    *run->view.item = run->fiber->item;
}

static void on_exchange(struct __gamboa_exchange *exchange) {
    struct run *run = active;
    run->fiber->waits = AT_EXCHANGE;
    run->fiber->exchange = exchange;
    run->exchanging++;
    suspend(run);
}

static int on_is_shared(const void *address) {
    return window_holds(active->memory.shared, (uintptr_t)address, 1);
}

static struct __gamboa_votes on_barrier(int vote) {
    struct run *run = active;
    run->votes.arrived++;
    run->votes.agreed += vote != 0;
    run->fiber->waits = AT_BARRIER;
    suspend(run);
    return run->last_votes;
}

static void on_stop(enum __gamboa_reason reason) {
    if (reason == __gamboa_divided_by_zero) {
        LOCK_SCOPE();
        violation(0, "kernel %s divides an integer by zero", active->memory.kernel_name);
    }
    stop(active, reason == __gamboa_assertion_failed ? FAULT_ASSERT : FAULT_TRAP);
}

static const struct __gamboa_hooks hooks = {on_access, on_barrier, on_stop, on_exchange,
                                            on_is_shared};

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
    run->fiber->waits = RUNNABLE;
    run->stack = (struct window){(uintptr_t)stack_of(run, fiber), FIBER_STACK_BYTES};
    fiber_switch(&run->scheduler, run->fiber->state);
}

static unsigned item_index(const struct run *run, const struct fiber *fiber) {
    struct __gamboa_xyz size = run->call->group_size;
    return fiber->item.x + size.x * (fiber->item.y + size.y * fiber->item.z);
}

/* Completes the exchange that a fiber waits at, unless one of its lanes is still elsewhere. Fibers are
   in the order of their work-items, so those of its warp lie near it. */
static bool complete_exchange(struct run *run, int first, int started) {
    const struct __gamboa_exchange own = *run->fibers[first].exchange;
    unsigned warp = item_index(run, &run->fibers[first]) / own.width;
    struct fiber *lanes[64] = {0};
    unsigned long long values[64], ballot = 0;
    int from = first > 64 ? first - 64 : 0, to = first + 64 < started ? first + 64 : started;
    for (struct fiber *fiber = run->fibers + from; fiber < run->fibers + to; fiber++) {
        unsigned index = item_index(run, fiber), lane = index % own.width;
        if (!fiber->state || index / own.width != warp) continue;
        if (own.lanes && !(own.lanes >> lane & 1)) continue;
        if (fiber->waits == AT_EXCHANGE && fiber->exchange->lanes == own.lanes) {
            lanes[lane] = fiber;
            values[lane] = fiber->exchange->value;
            ballot |= (unsigned long long)(values[lane] != 0) << lane;
        } else if (own.lanes) {
            return false;
        }
    }
    if (!lanes[item_index(run, &run->fibers[first]) % own.width]) return false;
    for (unsigned lane = 0; lane < own.width; lane++) {
        if (!lanes[lane]) continue;
        struct __gamboa_exchange *exchange = lanes[lane]->exchange;
        bool present = exchange->source < own.width && lanes[exchange->source];
        exchange->value = present ? values[exchange->source] : POISON_BYTE * (~0ull / 255);
        exchange->ballot = ballot;
        lanes[lane]->waits = RUNNABLE;
        run->exchanging--;
    }
    return true;
}

static void run_exchanges(struct run *run, int started) {
    while (run->exchanging && !run->fault) {
        bool progress = false;
        for (int fiber = 0; fiber < started; fiber++) {
            if (run->fibers[fiber].waits == AT_EXCHANGE) progress |= complete_exchange(run, fiber, started);
        }
        if (!progress) {
            LOCK_SCOPE();
            run->fault = violation(FAULT_TRAP, "kernel %s names lanes in a warp's mask that never come, or not its own",
                                   run->memory.kernel_name);
        }
        for (int fiber = 0; fiber < started && !run->fault; fiber++) {
            if (run->fibers[fiber].state && run->fibers[fiber].waits == RUNNABLE) resume(run, fiber);
        }
    }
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
    run_exchanges(run, started);
    /* As on the hardware, a barrier does not wait for work-items that have returned. */
    while (run->votes.arrived && !run->fault) {
        run->last_votes = run->votes;
        run->votes = (struct __gamboa_votes){0, 0};
        for (int fiber = 0; fiber < started && !run->fault; fiber++) {
            if (run->fibers[fiber].state) resume(run, fiber);
        }
        run_exchanges(run, started);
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
    unsigned float_modes = __builtin_ia32_stmxcsr();
    run_grid(run);
    __builtin_ia32_ldmxcsr(float_modes);
    fflush(stdout); /* a kernel's printf is due by the end of the wait */

    enum fault fault = run->fault;
    kernel_memory_close(&run->memory);
    fiber_stacks_return(stacks);
    free(run);
    return fault;
}
