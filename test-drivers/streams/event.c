#include "event.h"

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
    struct stream *stream;          /* of the last record */
    int waiters;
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

static int resolve(void *handle, struct event **event) {
    *event = object_require(&event_type, handle);
    return *event ? STATUS_OK : STATUS_INVALID_HANDLE;
}

static int check_manners(const struct event *event) {
    if (manners.event_waits_lock && event->waiters) {
        return violation(STATUS_ILLEGAL_STATE, "this would block until another thread's wait ends");
    }
    if (!manners.captures_hide_events || !event->timestamp) return STATUS_OK;
    return capture_forbid(event->stream, "the use of an earlier event");
}

static int observable(const struct event *event) {
    TRY(sticky_status(&event->object));
    const struct stream *stream = event->stream;
    if (manners.events_need_stream && stream &&
        (!stream->object.alive || (stream->thread_has_ended && *stream->thread_has_ended))) {
        return violation(STATUS_INVALID_HANDLE, "this would read the event's destroyed stream");
    }
    TRY(check_manners(event));
    return event->captured ? capture_refuse_event(event->captured->capture) : STATUS_OK;
}

int event_create(void **handle, unsigned flags) {
    REQUIRE(handle);
    REQUIRE(!(flags & ~(EVENT_BLOCKING_SYNC | EVENT_DISABLE_TIMING | EVENT_INTERPROCESS)));
    REQUIRE(!(flags & EVENT_INTERPROCESS) || (flags & EVENT_DISABLE_TIMING));
    struct context *context;
    TRY(context_usable(&context));
    struct event *event = object_create(&event_type, sizeof *event, &context->domain);
    event->flags = flags;
    *handle = event;
    return STATUS_OK;
}

int event_destroy(void *handle) {
    struct event *event;
    TRY(resolve(handle, &event));
    TRY(context_must_own(&event->object));
    object_retire(&event->object);
    return sticky_status(&event->object);
}

int event_record(void *handle, void *stream_handle) {
    struct event *event;
    struct stream *stream;
    TRY(resolve(handle, &event));
    TRY(stream_usable(stream_handle, &stream));
    if (event->object.owner != stream->object.owner) {
        return violation(STATUS_INVALID_HANDLE, "the event and the stream differ in context");
    }
    forget_record(&event->object);
    event->stream = stream;
    if (stream->capture) {
        event->captured = capture_point_create(stream);
        return STATUS_OK;
    }
    event->timestamp = work_create(sizeof *event->timestamp, take_time);
    event->timestamp->work.survives_faults = true;
    stream_submit(stream, work_retain(&event->timestamp->work));
    event->mark = queue_end(&stream->queue);
    return STATUS_OK;
}

int event_precede(void *stream_handle, void *handle, unsigned flags) {
    REQUIRE(flags == 0);
    struct event *event;
    struct stream *stream;
    TRY(resolve(handle, &event));
    TRY(stream_usable(stream_handle, &stream));
    if (!event->captured && !event->timestamp) return STATUS_OK;
    if (event->captured || stream->capture) return capture_wait(stream, event->captured);
    TRY(check_manners(event));
    stream_depend_on(stream, event->mark);
    return STATUS_OK;
}

/* Needs no current context: cuda.h lists no context error for it. */
int event_query(void *handle) {
    struct event *event;
    TRY(resolve(handle, &event));
    TRY(observable(event));
    TRY(capture_check_unsafe_call());
    bool done = mark_poll(event->mark, &event->polled);
    TRY(sticky_status(&event->object));
    return done ? STATUS_OK : STATUS_NOT_READY;
}

int event_synchronize(void *handle) {
    struct event *event;
    TRY(resolve(handle, &event));
    TRY(context_must_own(&event->object));
    TRY(observable(event));
    TRY(capture_check_unsafe_call());
    event->waiters++;
    mark_await(event->mark);
    event->waiters--;
    return sticky_status(&event->object);
}

static int resolve_timed(void *handle, struct event **event) {
    TRY(resolve(handle, event));
    TRY(context_must_own(&(*event)->object));
    TRY(sticky_status(&(*event)->object));
    if ((*event)->captured) return capture_refuse_event((*event)->captured->capture);
    if ((*event)->flags & EVENT_DISABLE_TIMING) {
        return violation(STATUS_INVALID_HANDLE, "event %p has timing disabled", handle);
    }
    if ((*event)->timestamp) return STATUS_OK;
    return violation(STATUS_INVALID_HANDLE, "event %p was never recorded", handle);
}

int event_elapsed(float *milliseconds, void *start_handle, void *end_handle) {
    REQUIRE(milliseconds);
    struct event *start, *end;
    TRY(resolve_timed(start_handle, &start));
    TRY(resolve_timed(end_handle, &end));
    if (!mark_reached(start->mark) || !mark_reached(end->mark)) return STATUS_NOT_READY;
    struct timespec from = start->timestamp->time, to = end->timestamp->time;
    *milliseconds = (to.tv_sec - from.tv_sec) * 1e3 + (to.tv_nsec - from.tv_nsec) / 1e6;
    return STATUS_OK;
}
