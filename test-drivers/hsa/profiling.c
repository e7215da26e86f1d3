/* The times of packets and copies, which their completion signals keep. */
#include "agent.h"
#include "copy.h"
#include "queue.h"

hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t *handle, int enable) {
    ENTER();
    struct aql_queue *queue = queue_require(handle);
    if (!queue) return HSA_STATUS_ERROR_INVALID_QUEUE;
    queue->engine.timing = enable;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_async_copy_enable(bool enable) {
    ENTER();
    struct engine *engine = copy_engine();
    if (!engine) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    engine->timing = enable;
    return HSA_STATUS_SUCCESS;
}

/* The real runtime would hand out whatever the signal last held. HOST stands for a copy. */
static int read_times(hsa_signal_t handle, int agent, uint64_t *start, uint64_t *end) {
    struct signal *signal = signal_require(handle);
    if (!signal) return HSA_STATUS_ERROR_INVALID_SIGNAL;
    const struct engine *engine = signal->timed_by;
    if (signal->completers) return violation(HSA_STATUS_ERROR, "the signal's work is not done");
    if (!engine || (engine->on_failure ? engine->domain.device : HOST) != agent) {
        return violation(HSA_STATUS_ERROR, "the signal was not last lowered by a profiled %s",
                         agent == HOST ? "copy" : "packet of this agent");
    }
    *start = signal->start;
    *end = signal->end;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t handle, hsa_signal_t signal,
                                                 hsa_amd_profiling_dispatch_time_t *time) {
    ENTER();
    REQUIRE(time);
    int agent;
    TRY(agent_resolve_gpu(handle, &agent));
    return read_times(signal, agent, &time->start, &time->end);
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t signal,
                                                   hsa_amd_profiling_async_copy_time_t *time) {
    ENTER();
    REQUIRE(time);
    return read_times(signal, HOST, &time->start, &time->end);
}
