/* The entry points of streams, events, capture and graphs. */
#include "context.h"
#include "streams/capture.h"
#include "streams/event.h"
#include "streams/graph.h"

enum { HIGHEST_PRIORITY = -5 };

void *const stream_legacy_handle = CU_STREAM_LEGACY;

const struct manners manners = {.pinned_copies_wait = true};

enum host_fill host_fill_manner(void) { return HOST_FILL_QUEUED; }

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
    ENTER();
    priority = priority > 0 ? 0 : priority < HIGHEST_PRIORITY ? HIGHEST_PRIORITY : priority;
    return stream_open((void **)stream, flags, priority);
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    ENTER();
    struct context *context;
    TRY(context_current(&context));
    if (least) *least = 0;
    if (greatest) *greatest = HIGHEST_PRIORITY;
    return CUDA_SUCCESS;
}

/* NVIDIA's CCCL notes that this and cuStreamGetId spoil a capture of the stream. */
CUresult cuStreamGetCtx(CUstream handle, CUcontext *context) {
    ENTER();
    REQUIRE(context);
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    TRY(capture_forbid(stream, "asking for its context"));
    *context = (CUcontext)stream->context;
    return CUDA_SUCCESS;
}

#if POSED_VERSION >= 12000
CUresult cuStreamGetId(CUstream handle, unsigned long long *id) {
    ENTER();
    REQUIRE(id);
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    TRY(capture_forbid(stream, "asking for its id"));
    *id = (uintptr_t)stream;
    return CUDA_SUCCESS;
}
#endif

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    ENTER();
    return stream_open((void **)stream, flags, 0);
}

CUresult cuStreamDestroy(CUstream stream) {
    ENTER();
    return stream_destroy(stream, false);
}

CUresult cuStreamSynchronize(CUstream stream) {
    ENTER();
    return stream_synchronize(stream);
}

CUresult cuStreamQuery(CUstream stream) {
    ENTER();
    return stream_query(stream);
}

CUresult cuStreamGetFlags(CUstream stream, unsigned *flags) {
    ENTER();
    return stream_flags(stream, flags);
}

CUresult cuStreamGetPriority(CUstream stream, int *priority) {
    ENTER();
    return stream_priority(stream, priority);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    ENTER();
    return event_precede(stream, event, flags);
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    ENTER();
    return event_create((void **)event, flags);
}

CUresult cuEventDestroy(CUevent event) {
    ENTER();
    return event_destroy(event);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    ENTER();
    return event_record(event, stream);
}

CUresult cuEventQuery(CUevent event) {
    entry_subject = (const struct object *)event;
    ENTER();
    return event_query(event);
}

CUresult cuEventSynchronize(CUevent event) {
    ENTER();
    return event_synchronize(event);
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    ENTER();
    return capture_begin(stream, mode);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    ENTER();
    return capture_end(stream, (void **)graph);
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
    ENTER();
    return capture_status(stream, status);
}

/* CUDA 13's header no longer declares it. */
CUresult cuStreamGetCaptureInfo_v2(CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *,
                                   const CUgraphNode **, size_t *);

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **nodes, size_t *count) {
    ENTER();
    REQUIRE(!graph);
    TRY(capture_id(stream, (unsigned long long *)id));
    return capture_dependencies(stream, status, (const void **)nodes, count);
}

#if POSED_VERSION >= 12030
CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **nodes,
                                   const CUgraphEdgeData **edges, size_t *count) {
    ENTER();
    REQUIRE(!id && !graph && (nodes || !edges));
    static const CUgraphEdgeData plain;
    if (edges) *edges = &plain;
    return capture_dependencies(stream, status, (const void **)nodes, count);
}
#endif

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
    ENTER();
    return capture_exchange_mode(mode);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
    ENTER();
    return graph_instantiate((void **)executable, graph, flags);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    ENTER();
    return graph_launch(executable, stream);
}

CUresult cuGraphDestroy(CUgraph graph) {
    ENTER();
    return graph_destroy(graph);
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    ENTER();
    return graph_destroy_executable(executable);
}

#if POSED_VERSION >= 12080
CUresult cuStreamGetDevice(CUstream stream, CUdevice *device) {
    ENTER();
    return stream_device(stream, device);
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    ENTER();
    return event_elapsed(milliseconds, start, end);
}
#endif

#undef cuEventElapsedTime
__typeof__(*(PFN_cuEventElapsedTime_v2000)0) cuEventElapsedTime;
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    ENTER();
    return event_elapsed(milliseconds, start, end);
}
