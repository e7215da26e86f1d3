/* A wrong HSA client: packets and doorbells. */
#include "fixture.h"

static hsa_kernel_dispatch_packet_t packet;
static hsa_barrier_and_packet_t barrier;

/* A good dispatch with one thing changed, which fails the queue. */
#define MALFORMED(name, violation, ...)             \
    WRONG(name, violation) {                        \
        packet = scale_of_pinned();                 \
        __VA_ARGS__;                                \
        submit(&packet);                            \
        while (!queue_error) continue;              \
        FAILS(INVALID_PACKET_FORMAT, queue_error);  \
    }
#define HIDDEN(offset) ((char *)packet.kernarg_address)[32 + offset]

MALFORMED(zeroed_header, "has type 0", packet.header = 0)
MALFORMED(stale_reserved_field, "reserved fields", packet.reserved2 = 1)
MALFORMED(wild_completion, "not a valid handle", packet.completion_signal.handle = 8)
MALFORMED(wild_kernel, "not a valid handle", packet.kernel_object = 0)
MALFORMED(no_dimensions, "setup field", packet.setup = 0)
MALFORMED(unused_axis_is_zero, "is empty", packet.grid_size_z = 0)
MALFORMED(grid_in_groups, "smaller than its group", packet.grid_size_x = 2)
MALFORMED(axis_beyond_dimensions, "beyond the packet's", packet.grid_size_y = 2)
MALFORMED(partial_group, "whole groups", packet.grid_size_x = 9)
MALFORMED(group_above_bounds, "a group of 128", packet = store_of(pinned, 0);
          packet.grid_size_x = packet.workgroup_size_x = 128)
MALFORMED(only_dynamic_group_memory, "needs 256 bytes of group", packet.group_segment_size = 16)
MALFORMED(no_private_memory, "spill needs", packet = dispatch_of("spill"); packet.private_segment_size = 0)
MALFORMED(kernarg_from_other_pool, "kernarg pool", packet.kernarg_address = pinned)
MALFORMED(kernarg_without_access, "not allowed", packet.kernarg_address = allocate(cpu, FINE | KERNARG))
MALFORMED(kernarg_misaligned, "misaligned", packet.kernarg_address = kernarg + 8)
MALFORMED(kernarg_without_hidden_part, "run past the end", packet.kernarg_address = kernarg + BYTES - 32)
MALFORMED(hidden_count_in_items, "hidden_block_count_x of scale is 8", HIDDEN(0) = 8)
MALFORMED(hidden_group_size_unset, "hidden_group_size_z", HIDDEN(16) = 0)
MALFORMED(hidden_remainder_stale, "hidden_remainder_y", HIDDEN(20) = 1)
MALFORMED(hidden_offset_stale, "hidden_global_offset_x", HIDDEN(40) = 1)
MALFORMED(hidden_dimensions_differ, "hidden_grid_dims", packet.setup = 3)
MALFORMED(hidden_dynamic_size_unset, "hidden_dynamic_lds_size", HIDDEN(120) = 0)
MALFORMED(argument_without_access, "another context's", packet = store_of(allocate(cpu, FINE), 0))
MALFORMED(barrier_or_without_signals, "never finishes",
          packet = (hsa_kernel_dispatch_packet_t){.header = HSA_PACKET_TYPE_BARRIER_OR})

static void dispatch_speak(void) {
    packet = dispatch_of("speak");
    uint32_t *hidden = packet.kernarg_address;
    hidden[0] = hidden[1] = hidden[2] = hidden[4] = hidden[16] = 1;
    hidden[3] = 0x10001;
}

MALFORMED(kernel_needs_hostcall, "hidden_hostcall_buffer", dispatch_speak())

/* A good dispatch is submitted, and then something goes wrong. */
#define IN_FLIGHT(name, violation, ...) \
    WRONG(name, violation) {            \
        packet = store_of(pinned, 1);   \
        submit(&packet);                \
        __VA_ARGS__;                    \
    }

IN_FLIGHT(kernarg_reused_after_read_index, "changed before their dispatch",
          EQUAL(1, hsa_queue_load_read_index_relaxed(queue)); kernarg[8]++; EQUAL(-1, await(done)))
IN_FLIGHT(packet_written_after_doorbell, "changed after its doorbell",
          ((hsa_kernel_dispatch_packet_t *)queue->base_address)->grid_size_x = 2; await(done))
IN_FLIGHT(kernarg_freed, "still used", hsa_amd_memory_pool_free(kernarg))
IN_FLIGHT(executable_destroyed, "still used", hsa_executable_destroy(executable))
IN_FLIGHT(queue_destroyed, "still has packets", hsa_queue_destroy(queue))
IN_FLIGHT(queue_used_after_destroy, "was destroyed", await(done); hsa_queue_destroy(queue);
          hsa_queue_add_write_index_relaxed(queue, 1))

#define FENCED(name, violation, fences)                           \
    WRONG(name, violation) {                                      \
        packet = store_of(pinned, 1);                             \
        packet.header = HSA_PACKET_TYPE_KERNEL_DISPATCH | fences; \
        submit(&packet);                                          \
    }

FENCED(acquire_too_narrow, "acquire fence of system", FENCES(AGENT, SYSTEM))
FENCED(release_too_narrow, "release fence", FENCES(SYSTEM, AGENT))
IN_FLIGHT(no_acquire, "acquire fence of agent",
          packet.header = HSA_PACKET_TYPE_KERNEL_DISPATCH | FENCES(NONE, SYSTEM); submit(&packet))
IN_FLIGHT(no_acquire_after_dependency, "acquire fence of system", barrier = barrier_after(other);
          barrier.header = HSA_PACKET_TYPE_BARRIER_AND; submit(&barrier);
          packet.header = HSA_PACKET_TYPE_KERNEL_DISPATCH | FENCES(AGENT, SYSTEM); submit(&packet))

static _Atomic int faults_heard;

static hsa_status_t hear_fault(const hsa_amd_event_t *event, void *verdict) {
    EQUAL(HSA_AMD_GPU_MEMORY_FAULT_EVENT, event->event_type);
    EQUAL(gpu.handle, event->memory_fault.agent.handle);
    faults_heard++;
    return (hsa_status_t)(uintptr_t)verdict;
}

/* Returns with the fault's own violation taken, having seen that only the handlers were told. */
static void fault(hsa_status_t verdict, int violations) {
    OK(hsa_amd_register_system_event_handler(hear_fault, (void *)(uintptr_t)verdict));
    OK(hsa_amd_register_system_event_handler(hear_fault, (void *)HSA_STATUS_ERROR));
    packet = store_of((int *)16, 1);
    submit(&packet);
    for (int after = 0; after < 3; after += faults_heard == 2) {
        EQUAL(1, hsa_signal_wait_relaxed(done, HSA_SIGNAL_CONDITION_LT, 1, 1000000, HSA_WAIT_STATE_ACTIVE));
    }
    EQUAL(0, queue_error);
    if (violations) EQUAL(violations, gamboa_test_violations(NULL, 0));
}

WRONG(kernel_faults, "outside every allocation") { fault(HSA_STATUS_SUCCESS, 0); }

WRONG(faulted_queue_destroyed, "never returns") {
    fault(HSA_STATUS_SUCCESS, 1);
    hsa_queue_destroy(queue);
}

CORRECT(fault_that_no_handler_takes_is_a_second_violation) {
    fault(HSA_STATUS_ERROR, 2);
    gamboa_test_recover();
}

WRONG(doorbell_with_new_write_index, "not reserved") {
    hsa_signal_store_screlease(queue->doorbell_signal, hsa_queue_add_write_index_relaxed(queue, 1) + 1);
}

WRONG(doorbell_before_header, "no header yet") {
    hsa_signal_store_screlease(queue->doorbell_signal, hsa_queue_add_write_index_relaxed(queue, 1));
}

WRONG(ring_overrun, "overruns") {
    barrier = barrier_after(other);
    for (uint32_t i = 0; i <= queue->size; i++) publish(hsa_queue_add_write_index_relaxed(queue, 1), &barrier);
}

WRONG(single_producer_rings_backwards, "single-producer") {
    OK(hsa_queue_create(gpu, 64, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, 0, 0, &queue));
    barrier = barrier_after(other);
    hsa_queue_store_write_index_relaxed(queue, 2);
    publish(1, &barrier);
    publish(0, &barrier);
}
