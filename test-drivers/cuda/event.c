#include <stdlib.h>
#include <time.h>

#include "capture.h"

/* One record of an event. The queue keeps it even if the event is recorded again. */
struct timestamp {
    struct work work;
    struct timespec time;
};

struct event {
    struct object object;
    unsigned flags;
    struct mark mark;
    struct timestamp *timestamp;    /* of the last record, if that was queued */
    struct capture_point *captured; /* of the last record, if that was captured */
    bool polled;
};

static void forget_record(struct object *object) {
    struct event *event = (struct event *)object;
    work_release((struct work *)event->timestamp);
    free(event->captured);
    event->timestamp = NULL;
    event->captured = NULL;
    event->mark = (struct mark){0};
    event->polled = false;
}

static const struct object_type event_type = {.kind = "event", .retire = forget_record};

static void take_time(struct work *work, struct domain *domain) {
    (void)domain;
    clock_gettime(CLOCK_MONOTONIC, &((struct timestamp *)work)->time);
}

static CUresult resolve(CUevent handle, struct event **event) {
    *event = object_require(&event_type, handle);
    return *event ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult observable(const struct event *event) {
    TRY(sticky_status(&event->object));
    return event->captured ? capture_refuse_event(event->captured->capture) : CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *handle, unsigned flags) {
    ENTER();
    REQUIRE(handle);
    REQUIRE(!(flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS)));
    REQUIRE(!(flags & CU_EVENT_INTERPROCESS) || (flags & CU_EVENT_DISABLE_TIMING));
    struct context *context;
    TRY(context_usable(&context));
    struct event *event = object_create(&event_type, sizeof *event, &context->domain);
    event->flags = flags;
    *handle = (CUevent)event;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent handle) {
    ENTER();
    struct event *event;
    TRY(resolve(handle, &event));
    TRY(context_must_own(&event->object));
    object_retire(&event->object);
    return sticky_status(&event->object);
}

CUresult cuEventRecord(CUevent handle, CUstream stream_handle) {
    ENTER();
    struct event *event;
    struct stream *stream;
    TRY(resolve(handle, &event));
    TRY(stream_usable(stream_handle, &stream));
    if (event->object.owner != stream->object.owner) {
        return violation(CUDA_ERROR_INVALID_HANDLE, "the event and the stream differ in context");
    }
    forget_record(&event->object);
    if (stream->capture) {
        event->captured = capture_point_create(stream);
        return CUDA_SUCCESS;
    }
    event->timestamp = work_create(sizeof *event->timestamp, take_time);
    event->timestamp->work.survives_faults = true;
    stream_submit(stream, work_retain(&event->timestamp->work));
    event->mark = queue_end(&stream->queue);
    return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream stream_handle, CUevent handle, unsigned flags) {
    ENTER();
    REQUIRE(flags == CU_EVENT_WAIT_DEFAULT);
    struct event *event;
    struct stream *stream;
    TRY(resolve(handle, &event));
    TRY(stream_usable(stream_handle, &stream));
    if (!event->captured && !event->timestamp) return CUDA_SUCCESS;
    if (event->captured || stream->capture) return capture_wait(stream, event->captured);
    stream_depend_on(stream, event->mark);
    return CUDA_SUCCESS;
}

/* Needs no current context: the header lists no context error for it. */
CUresult cuEventQuery(CUevent handle) {
    ENTER();
    struct event *event;
    TRY(resolve(handle, &event));
    TRY(observable(event));
    TRY(capture_check_unsafe_call());
    bool done = mark_poll(event->mark, &event->polled);
    TRY(sticky_status(&event->object));
    return done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent handle) {
    ENTER();
    struct event *event;
    TRY(resolve(handle, &event));
    TRY(context_must_own(&event->object));
    TRY(observable(event));
    TRY(capture_check_unsafe_call());
    mark_await(event->mark);
    return sticky_status(&event->object);
}

static CUresult resolve_timed(CUevent handle, struct event **event) {
    TRY(resolve(handle, event));
    TRY(context_must_own(&(*event)->object));
    TRY(observable(*event));
    if ((*event)->flags & CU_EVENT_DISABLE_TIMING) {
        return violation(CUDA_ERROR_INVALID_HANDLE, "event %p has timing disabled", (void *)handle);
    }
    if ((*event)->timestamp) return CUDA_SUCCESS;
    return violation(CUDA_ERROR_INVALID_HANDLE, "event %p was never recorded", (void *)handle);
}

static CUresult elapsed(float *milliseconds, CUevent start_handle, CUevent end_handle) {
    REQUIRE(milliseconds);
    struct event *start, *end;
    TRY(resolve_timed(start_handle, &start));
    TRY(resolve_timed(end_handle, &end));
    if (!mark_reached(start->mark) || !mark_reached(end->mark)) return CUDA_ERROR_NOT_READY;
    struct timespec from = start->timestamp->time, to = end->timestamp->time;
    *milliseconds = (to.tv_sec - from.tv_sec) * 1e3 + (to.tv_nsec - from.tv_nsec) / 1e6;
    return CUDA_SUCCESS;
}

#if POSED_VERSION >= 12080
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    ENTER();
    return elapsed(milliseconds, start, end);
}
#endif

#undef cuEventElapsedTime
__typeof__(*(PFN_cuEventElapsedTime_v2000)0) cuEventElapsedTime;
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    ENTER();
    return elapsed(milliseconds, start, end);
}
