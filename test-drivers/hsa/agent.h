/* An agent is known by its card's number in HIP's order, or as HOST. */
#pragma once
#include "amd/cards.h"
#include "entry.h"

enum {
    HOST = DEVICE_COUNT,
    EVERY_CARD = (1 << DEVICE_COUNT) - 1,
    MAX_QUEUES = 128,
    MIN_QUEUE_SIZE = 64,
    MAX_QUEUE_SIZE = 128 * 1024,
};

hsa_agent_t agent_handle(int agent);
int agent_resolve(hsa_agent_t handle, int *agent);
int agent_resolve_gpu(hsa_agent_t handle, int *agent);

/* A bit for each agent of the list. */
int agents_resolve(const hsa_agent_t *handles, uint32_t count, unsigned *set);
