/* AQL queues. A doorbell hands the published packets to the queue's engine. */
#pragma once
#include "engine.h"

union packet {
    uint16_t header;
    hsa_kernel_dispatch_packet_t dispatch;
    hsa_barrier_and_packet_t barrier; /* the OR packet has the same layout */
};

struct aql_queue {
    struct object object;
    hsa_queue_t visible;
    struct engine engine;
    union packet *ring;
    struct signal *doorbell;
    struct signal *gate; /* what the packets of gamboa_test_hold wait for */
    uint64_t write_index, read_index;
    uint64_t fetched, rung; /* how many packets were taken, and how many announced */
    bool polled;
    bool needs_acquire, needs_release; /* at system scope */
    void (*callback)(hsa_status_t status, hsa_queue_t *source, void *data);
    void *callback_data;
};

/* NULL, with a violation logged, unless the queue is alive. */
struct aql_queue *queue_require(const hsa_queue_t *handle);

void queue_ring(struct aql_queue *queue, uint64_t index);

/* Checks the packet at `fetched` and submits it. A bad one fails the queue. */
void packet_fetch(struct aql_queue *queue);

/* Makes a slot invalid, and leaves nothing else in it that the next packet could get by on. */
void slot_clear(union packet *slot);

static inline union packet *queue_slot(const struct aql_queue *queue, uint64_t index) {
    return &queue->ring[index % queue->visible.size];
}

static inline unsigned packet_type(const union packet *packet) {
    return __atomic_load_n(&packet->header, __ATOMIC_ACQUIRE) & 0xff;
}
