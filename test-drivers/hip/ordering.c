/* The entry points of streams, events, capture and graphs. */
#include "entry.h"
#include "streams/capture.h"
#include "streams/event.h"
#include "streams/graph.h"

enum { LOWEST_PRIORITY = 1, HIGHEST_PRIORITY = -1 };

/* These only weaken or widen fences, which this driver has none of. */
#define FENCE_FLAGS (hipEventDisableSystemFence | hipEventReleaseToDevice | hipEventReleaseToSystem)

/* hipStreamLegacy is in the header, but runtimes up to 6.2 take it for a pointer. */
void *const stream_legacy_handle = NULL;

/* As in the source of ROCm 6.2 and 6.3. */
const struct manners manners = {
    .managed_copies_wait = true, .event_waits_lock = true, .captures_hide_events = true,
    .events_need_stream = true, .spoilt_captures_linger = true};

enum host_fill host_fill_manner(void) {
    if (is_hip_7()) return HOST_FILL_QUEUED;
    return posing_as("hip-6.4") ? HOST_FILL_WAITS_AND_LEAVES_GRAPHS : HOST_FILL_WAITS;
}

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority) {
    ENTER();
    priority = priority > 0 ? LOWEST_PRIORITY : priority < 0 ? HIGHEST_PRIORITY : 0;
    RETURN(stream_open((void **)stream, flags, priority));
}

hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest) {
    ENTER();
    if (least) *least = LOWEST_PRIORITY;
    if (greatest) *greatest = HIGHEST_PRIORITY;
    return hipSuccess;
}

/* Its result is a device, so every failure reads as -1. */
int hipGetStreamDeviceId(hipStream_t stream) {
    static struct entry_point entry = {.name = __func__};
    LOCK_SCOPE();
    int device;
    return entry_begin(&entry) || stream_device(stream, &device) ? -1 : device;
}

hipError_t hipGraphInstantiate(hipGraphExec_t *executable, hipGraph_t graph, hipGraphNode_t *node,
                               char *log, size_t capacity) {
    ENTER();
    if (node) *node = NULL;
    if (log && capacity) *log = '\0';
    RETURN(graph_instantiate((void **)executable, graph, 0));
}

hipError_t hipStreamCreate(hipStream_t *stream) {
    ENTER();
    RETURN(stream_open((void **)stream, hipStreamDefault, 0));
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
    ENTER();
    RETURN(stream_open((void **)stream, flags, 0));
}

hipError_t hipStreamDestroy(hipStream_t stream) {
    ENTER();
    RETURN(stream_destroy(stream, true));
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
    ENTER();
    RETURN(stream_synchronize(stream));
}

hipError_t hipStreamQuery(hipStream_t stream) {
    ENTER();
    RETURN(stream_query(stream));
}

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned *flags) {
    ENTER();
    RETURN(stream_flags(stream, flags));
}

hipError_t hipStreamGetPriority(hipStream_t stream, int *priority) {
    ENTER();
    RETURN(stream_priority(stream, priority));
}

#if POSED_MAJOR >= 6
hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t *device) {
    ENTER();
    RETURN(stream_device(stream, device));
}
#endif

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
    ENTER();
    RETURN(event_precede(stream, event, flags));
}

hipError_t hipEventCreate(hipEvent_t *event) {
    ENTER();
    RETURN(event_create((void **)event, hipEventDefault));
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
    ENTER();
    RETURN(event_create((void **)event, flags & ~FENCE_FLAGS));
}

hipError_t hipEventDestroy(hipEvent_t event) {
    ENTER();
    RETURN(event_destroy(event));
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    ENTER();
    RETURN(event_record(event, stream));
}

hipError_t hipEventQuery(hipEvent_t event) {
    ENTER();
    RETURN(event_query(event));
}

hipError_t hipEventSynchronize(hipEvent_t event) {
    ENTER();
    RETURN(event_synchronize(event));
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t end) {
    ENTER();
    RETURN(event_elapsed(milliseconds, start, end));
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
    ENTER();
    RETURN(capture_begin(stream, mode));
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
    ENTER();
    RETURN(capture_end(stream, (void **)graph));
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
    ENTER();
    RETURN(capture_status(stream, status));
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
    ENTER();
    RETURN(capture_exchange_mode(mode));
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                        unsigned long long flags) {
    ENTER();
    RETURN(graph_instantiate((void **)executable, graph, flags));
}

hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus *status,
                                      unsigned long long *id, hipGraph_t *graph,
                                      const hipGraphNode_t **nodes, size_t *count) {
    ENTER();
    REQUIRE(!graph && !nodes == !count);
    int failure = capture_id(stream, id);
    RETURN(failure ? failure : capture_dependencies(stream, status, (const void **)nodes, count));
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
    ENTER();
    RETURN(graph_launch(executable, stream));
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
    ENTER();
    RETURN(graph_destroy(graph));
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
    ENTER();
    RETURN(graph_destroy_executable(executable));
}
