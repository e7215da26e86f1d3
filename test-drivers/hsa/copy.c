/* Copies and fills. They belong to no queue, and one engine takes them all in order. */
#include "copy.h"

#include "core/heap.h"
#include "core/transfer.h"
#include "pool.h"

struct copy_task {
    struct task task;
    struct place to, from;
    unsigned agents;
    bool sides_named;
    int to_agent, from_agent;
};

struct engine *copy_engine(void) {
    static struct engine *engine;
    if (engine && !engine->stopped) return engine;
    engine = heap_zeroed(sizeof *engine);
    return engine_start(engine, 0) ? engine : NULL;
}

static bool reached_by(struct place place, unsigned agents) {
    for (int agent = 0; agent <= HOST; agent++) {
        if (!(agents >> agent & 1) || agent_reaches(agent, place.allocation)) continue;
        return violation(false, "%p is out of reach for the copy's agent %s: %s", (void *)place.address,
                         agent == HOST ? "CPU" : cards[agent].processor,
                         place.allocation ? object_label(&place.allocation->object)
                                          : "it is pageable, or the host's address of a lock");
    }
    return true;
}

/* Checked again when the copy runs, as an access list may have been replaced by then. */
static bool agents_reach_both(struct task *task) {
    struct copy_task *copy = (struct copy_task *)task;
    return reached_by(copy->to, copy->agents) && reached_by(copy->from, copy->agents);
}

/* The runtime picks the engine by the agents, and gives a copy within one card to a kernel. */
static bool agents_own_their_sides(const struct copy_task *copy) {
    int to_agent = copy->to_agent, from_agent = copy->from_agent;
    bool to_host = copy->to.allocation && pool_of(copy->to.allocation)->agent == HOST;
    bool from_host = copy->from.allocation && pool_of(copy->from.allocation)->agent == HOST;
    if (to_agent == HOST && from_agent == HOST) {
        bool plain = memory_bytes_at(copy->to.allocation, copy->to.address) == copy->to.address &&
                     memory_bytes_at(copy->from.allocation, copy->from.address) == copy->from.address;
        return plain || violation(false, "the CPU cannot copy by the device's address of a lock");
    }
    bool right = to_host && from_host ? to_agent == HOST || from_agent == HOST
                                      : to_host == (to_agent == HOST) && from_host == (from_agent == HOST);
    return right || violation(false, "the copy does not name the CPU agent for its host side alone");
}

/* On the way in, each place holds its address and pitch. */
static bool resolve(struct place *to, struct place *from, struct extent extent) {
    return place_resolve_rows(to, extent, SIDE_ANY, true) &&
           place_resolve_rows(from, extent, SIDE_ANY, false) &&
           (!places_overlap(*to, *from, extent) || violation(false, "source and destination overlap"));
}

/* Engines take copies in order, so the earlier one could block the one that it waits for. */
static bool awaited_by_earlier_copy(const struct engine *engine, const struct signal *signal) {
    for (struct task *task = engine->oldest; task && signal->dependents; task = task->newer) {
        for (int i = 0; i < task->dependency_count; i++) {
            if (task->dependencies[i].signal == signal) return true;
        }
    }
    return false;
}

static int submit(struct copy_task copy, struct extent extent, uint32_t count,
                  const hsa_signal_t *dependencies, hsa_signal_t completion) {
    REQUIRE(completion.handle && (count > 0) == (dependencies != NULL));
    if (!(copy.task.completion = signal_require(completion))) return HSA_STATUS_ERROR_INVALID_SIGNAL;
    for (uint32_t i = 0; i < count; i++) {
        if (!signal_require(dependencies[i])) return HSA_STATUS_ERROR_INVALID_SIGNAL;
    }
    if (!extent.width || !extent.height) {
        return violation(BAD_ARGUMENT, "an empty copy may never lower its signal");
    }
    /* With a GPU named, the CPU only says where the other end lies. */
    if (copy.agents & EVERY_CARD) copy.agents &= EVERY_CARD;
    if (!resolve(&copy.to, &copy.from, extent) || !agents_reach_both(&copy.task)) return BAD_ARGUMENT;
    if (copy.sides_named && !agents_own_their_sides(&copy)) return BAD_ARGUMENT;
    struct engine *engine = copy_engine();
    if (!engine) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    if (awaited_by_earlier_copy(engine, copy.task.completion)) {
        violation(0, "an earlier copy waits for this one, which can deadlock");
    }
    for (uint32_t i = 0; i < count; i++) task_depend_on(&copy.task, signal_require(dependencies[i]));
    copy.task.work = copy_create(copy.to, copy.from, extent);
    copy.task.may_run = agents_reach_both;
    copy.task.barrier_bit = true;
    struct copy_task *kept = heap_zeroed(sizeof *kept);
    *kept = copy;
    engine_submit(engine, &kept->task);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy(void *to, hsa_agent_t to_agent, const void *from,
                                       hsa_agent_t from_agent, size_t size, uint32_t count,
                                       const hsa_signal_t *dependencies, hsa_signal_t completion) {
    ENTER();
    struct copy_task copy = {.to.address = (uintptr_t)to, .from.address = (uintptr_t)from};
    TRY(agent_resolve(to_agent, &copy.to_agent));
    TRY(agent_resolve(from_agent, &copy.from_agent));
    copy.agents = 1u << copy.to_agent | 1u << copy.from_agent;
    copy.sides_named = true;
    return submit(copy, (struct extent){size, 1}, count, dependencies, completion);
}

/* The hardware moves rectangles between bases and pitches in whole 32-bit words. */
static int locate_rectangle(struct place *place, const hsa_pitched_ptr_t *memory,
                            const hsa_dim3_t *offset, const hsa_dim3_t *range) {
    REQUIRE(memory && offset);
    REQUIRE(((uintptr_t)memory->base | memory->pitch | memory->slice) % 4 == 0);
    REQUIRE(memory->pitch <= MAX_PITCH && (size_t)offset->x + range->x <= memory->pitch);
    place->pitch = memory->pitch;
    place->address =
        (uintptr_t)memory->base + offset->z * memory->slice + offset->y * memory->pitch + offset->x;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t *to, const hsa_dim3_t *to_offset,
                                            const hsa_pitched_ptr_t *from, const hsa_dim3_t *from_offset,
                                            const hsa_dim3_t *range, hsa_agent_t handle,
                                            hsa_amd_copy_direction_t direction, uint32_t count,
                                            const hsa_signal_t *dependencies, hsa_signal_t completion) {
    ENTER();
    REQUIRE(range && direction > hsaHostToHost && direction <= hsaDeviceToDevice);
    if (range->z != 1) return violation(BAD_ARGUMENT, "the test driver copies exactly one layer");
    int agent;
    TRY(agent_resolve_gpu(handle, &agent));
    struct copy_task copy = {.agents = 1u << agent};
    TRY(locate_rectangle(&copy.to, to, to_offset, range));
    TRY(locate_rectangle(&copy.from, from, from_offset, range));
    return submit(copy, (struct extent){range->x, range->y}, count, dependencies, completion);
}

/* These two run at once, ahead of everything that is queued. */
hsa_status_t hsa_memory_copy(void *destination, const void *source, size_t size) {
    ENTER();
    REQUIRE(destination && source);
    if (size == 0) return HSA_STATUS_SUCCESS;
    struct place to = {.address = (uintptr_t)destination}, from = {.address = (uintptr_t)source};
    struct extent extent = {size, 1};
    if (!resolve(&to, &from, extent)) return BAD_ARGUMENT;
    return work_run_now(copy_create(to, from, extent)) ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR;
}

hsa_status_t hsa_amd_memory_fill(void *pointer, uint32_t value, size_t count) {
    ENTER();
    REQUIRE(pointer && (uintptr_t)pointer % sizeof value == 0 && count <= SIZE_MAX / sizeof value);
    if (count == 0) return HSA_STATUS_SUCCESS;
    struct place to;
    size_t size = count * sizeof value;
    if (!place_resolve(&to, (uintptr_t)pointer, size, SIDE_DEVICE, true)) {
        return HSA_STATUS_ERROR_INVALID_ALLOCATION;
    }
    return work_run_now(fill_create(to, size, value, sizeof value)) ? 0 : HSA_STATUS_ERROR;
}
