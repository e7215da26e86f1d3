/* HSA's cases start with a queue on the gfx90a agent. HIP is loaded only where a case does that. */
#pragma once
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include "check/amd/kernels.h"

#define FAILS(error, call) EQUAL(HSA_STATUS_ERROR_##error, call)

enum { KERNARG = 1, FINE = 2, COARSE = 4, BARRIER_BIT = 1 << HSA_PACKET_HEADER_BARRIER };

#define FENCES(acquire, release)                                           \
    (HSA_FENCE_SCOPE_##acquire << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE | \
     HSA_FENCE_SCOPE_##release << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE)

/* The fixture. Both signals start at 1, and `gpu` may use all three blocks of BYTES. */
extern hsa_agent_t cpu, gpu, other_gpu;
extern hsa_queue_t *queue;
extern hsa_signal_t done, other;
extern int *device, *pinned;
extern char *kernarg;
extern _Atomic int queue_error; /* what the queue's callback last got */

/* Set by the first dispatch, and gone with the fixture. */
extern hsa_executable_t executable;
extern hsa_code_object_reader_t reader;
extern struct binary code;

hsa_amd_memory_pool_t pool_with(hsa_agent_t agent, unsigned flags, bool allocates);
void *allocate(hsa_agent_t agent, unsigned flags);
hsa_amd_pointer_info_t info_of(const void *pointer);

/* The value of the signal once it is below 1. */
hsa_signal_value_t await(hsa_signal_t signal);

hsa_status_t load(struct binary binary);

/* Each has system fences and `done` for its completion. A dispatch takes the next block of
   `kernarg`, and is of one work-item unless changed. */
hsa_kernel_dispatch_packet_t dispatch_of(const char *name);
hsa_kernel_dispatch_packet_t store_of(int *to, int value);
hsa_kernel_dispatch_packet_t scale_of_pinned(void); /* 2 groups of 4, times 2 plus 1, sum at 8 */
hsa_barrier_and_packet_t barrier_after(hsa_signal_t signal);

void publish(uint64_t index, const void *packet);
void submit(const void *packet);

#define COPY(to, from, completion) hsa_amd_memory_async_copy(to, gpu, from, cpu, 4, 0, NULL, completion)
