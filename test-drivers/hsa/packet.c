/* What every packet must satisfy, from its doorbell to its end. */
#include <string.h>

#include "core/heap.h"
#include "dispatch.h"
#include "queue.h"

struct packet_task {
    struct task task;
    struct aql_queue *queue;
    union packet packet; /* as it was at the doorbell, and likewise its arguments */
    size_t kernarg_bytes;
    char kernarg[];
};

static unsigned field(const union packet *packet, int shift, int width) {
    return packet->header >> shift & ((1u << width) - 1);
}

static void release_slot(struct task *task) {
    struct packet_task *own = (struct packet_task *)task;
    union packet *slot = queue_slot(own->queue, own->queue->read_index);
    if (memcmp(slot, &own->packet, sizeof *slot)) {
        violation(0, "packet %lu changed after its doorbell", own->queue->read_index);
    }
    slot_clear(slot);
    own->queue->read_index++;
}

static bool kernarg_is_untouched(struct task *task) {
    struct packet_task *own = (struct packet_task *)task;
    void *address = own->packet.dispatch.kernarg_address;
    if (!own->kernarg_bytes || !memcmp(address, own->kernarg, own->kernarg_bytes)) return true;
    return violation(false, "the kernel arguments at %p changed before their dispatch finished", address);
}

static bool reserved_fields_are_zero(const union packet *packet) {
    if (packet->header >> (HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE + 2)) return false;
    if (packet_type(packet) == HSA_PACKET_TYPE_KERNEL_DISPATCH) {
        return !packet->dispatch.reserved0 && !packet->dispatch.reserved2;
    }
    return !packet->barrier.reserved0 && !packet->barrier.reserved1 && !packet->barrier.reserved2;
}

/* The host's memory is coherent whatever a packet says, so the scopes are checked as declared: what
   came from outside the queue is acquired before a kernel, and what a kernel wrote is released
   before a signal tells of it. */
static void check_fences(struct aql_queue *queue, const struct task *task, const union packet *packet) {
    unsigned acquire = field(packet, HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE, 2);
    unsigned release = field(packet, HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE, 2);
    if (task->dependency_count) queue->needs_acquire = true;
    if (acquire == HSA_FENCE_SCOPE_SYSTEM) queue->needs_acquire = false;
    if (task->work && (queue->needs_acquire || acquire == HSA_FENCE_SCOPE_NONE)) {
        violation(0, "packet %lu dispatches without an acquire fence of %s scope", queue->fetched,
                  queue->needs_acquire ? "system" : "agent");
    }
    if (task->work) queue->needs_release = true;
    if (release == HSA_FENCE_SCOPE_SYSTEM) queue->needs_release = false;
    if (task->completion && queue->needs_release) {
        violation(0, "packet %lu signals without a release fence of system scope", queue->fetched);
    }
}

static bool decode_barrier(struct task *task, const union packet *packet) {
    bool any = packet_type(packet) == HSA_PACKET_TYPE_BARRIER_OR;
    task->kind = any ? TASK_BARRIER_OR : TASK_BARRIER_AND;
    for (size_t i = 0; i < sizeof packet->barrier.dep_signal / sizeof(hsa_signal_t); i++) {
        if (!packet->barrier.dep_signal[i].handle) continue;
        struct signal *signal = signal_require(packet->barrier.dep_signal[i]);
        if (!signal) return false;
        task_depend_on(task, signal);
    }
    return !any || task->dependency_count ||
           violation(false, "a barrier-OR packet without signals never finishes");
}

static bool decode(struct aql_queue *queue, struct task *task, const union packet *packet,
                   size_t *kernarg_bytes) {
    unsigned type = packet_type(packet);
    if (type != HSA_PACKET_TYPE_KERNEL_DISPATCH && type != HSA_PACKET_TYPE_BARRIER_AND &&
        type != HSA_PACKET_TYPE_BARRIER_OR) {
        return violation(false, "packet %lu has type %u, which the queue lacks", queue->fetched, type);
    }
    hsa_signal_t completion = packet->dispatch.completion_signal;
    if (completion.handle && !(task->completion = signal_require(completion))) return false;
    if (!reserved_fields_are_zero(packet)) {
        return violation(false, "packet %lu has reserved fields that are not 0", queue->fetched);
    }
    task->barrier_bit = field(packet, HSA_PACKET_HEADER_BARRIER, 1);
    if (type != HSA_PACKET_TYPE_KERNEL_DISPATCH) return decode_barrier(task, packet);
    return (task->work = dispatch_decode(&packet->dispatch, &queue->engine.domain, kernarg_bytes));
}

void packet_fetch(struct aql_queue *queue) {
    union packet packet = *queue_slot(queue, queue->fetched);
    struct task task = {.on_launch = release_slot, .may_run = kernarg_is_untouched};
    size_t kernarg_bytes = 0;
    if (decode(queue, &task, &packet, &kernarg_bytes)) {
        check_fences(queue, &task, &packet);
    } else {
        engine_fail(&queue->engine, HSA_STATUS_ERROR_INVALID_PACKET_FORMAT);
    }
    struct packet_task *own = heap_zeroed(sizeof *own + kernarg_bytes);
    *own = (struct packet_task){task, queue, packet, kernarg_bytes};
    if (kernarg_bytes) memcpy(own->kernarg, packet.dispatch.kernarg_address, kernarg_bytes);
    queue->fetched++;
    engine_submit(&queue->engine, &own->task);
}
