#include "capture.h"

#include <string.h>

#include "core/heap.h"
#include "graph.h"

struct member {
    struct stream *stream;
    struct work *latest;
    unsigned seen[MAX_CAPTURE_STREAMS];
};

/* Outlives its end, because events may still point to it. */
struct capture {
    unsigned long long id;
    unsigned mode;
    unsigned long thread;
    bool invalidated;
    int member_count;
    struct member *members; /* the origin first; NULL once ended */
    struct work_list works;
    struct capture *next;
};

static struct capture *ongoing;
static _Thread_local unsigned thread_mode = CAPTURE_GLOBAL;

static bool is_mode(unsigned mode) { return mode <= CAPTURE_RELAXED; }

static bool prohibits_unsafe_calls(const struct capture *capture) {
    if (thread_mode == CAPTURE_RELAXED) return false;
    if (capture->thread == thread_number()) return capture->mode != CAPTURE_RELAXED;
    return thread_mode == CAPTURE_GLOBAL &&
           capture->mode == CAPTURE_GLOBAL;
}

int capture_check_unsafe_call(void) {
    bool prohibited = false;
    for (struct capture *capture = ongoing; capture; capture = capture->next) {
        if (prohibits_unsafe_calls(capture)) prohibited = capture->invalidated = true;
    }
    if (!prohibited) return STATUS_OK;
    return violation(STATUS_STREAM_CAPTURE_UNSUPPORTED,
                     "this thread's capture mode prohibits the call during a capture");
}

static struct capture *blocking_capture(const struct context *context) {
    for (struct stream *stream = context->streams; stream; stream = stream->next) {
        if (stream->capture && !(stream->flags & STREAM_NON_BLOCKING)) return stream->capture;
    }
    return NULL;
}

int capture_check_stream(struct stream *stream) {
    if (stream->capture && stream->capture->invalidated) {
        return STATUS_STREAM_CAPTURE_INVALIDATED;
    }
    struct capture *capture = stream->legacy ? blocking_capture(stream->context) : NULL;
    if (!capture) return STATUS_OK;
    capture->invalidated = true;
    return violation(STATUS_STREAM_CAPTURE_IMPLICIT,
                     "the legacy stream is used while a blocking stream is being captured");
}

int capture_forbid(struct stream *stream, const char *what) {
    if (!stream->capture) return STATUS_OK;
    stream->capture->invalidated = true;
    return violation(STATUS_STREAM_CAPTURE_UNSUPPORTED,
                     "%s on stream %p, which is being captured", what, (void *)stream);
}

int capture_forbid_in_context(struct context *context) {
    for (struct stream *stream = context->streams; stream; stream = stream->next) {
        TRY(capture_forbid(stream, "a wait"));
    }
    return STATUS_OK;
}

int capture_refuse_event(struct capture *capture) {
    capture->invalidated = true;
    return violation(STATUS_CAPTURED_EVENT, "the event was last recorded in a capture");
}

static int member_index(const struct stream *stream) {
    int index = 0;
    while (stream->capture->members[index].stream != stream) index++;
    return index;
}

static void join(struct capture *capture, struct stream *stream) {
    capture->members[capture->member_count++].stream = stream;
    stream->capture = capture;
}

void capture_add(struct stream *stream, struct work *work) {
    int index = member_index(stream);
    stream->capture->members[index].seen[index]++;
    stream->capture->members[index].latest = work;
    work_list_add(&stream->capture->works, work);
}

struct capture_point *capture_point_create(struct stream *stream) {
    struct capture_point *point = heap_zeroed(sizeof *point);
    point->capture = stream->capture;
    memcpy(point->seen, stream->capture->members[member_index(stream)].seen, sizeof point->seen);
    return point;
}

int capture_wait(struct stream *stream, const struct capture_point *point) {
    if (!point) {
        stream->capture->invalidated = true;
        return violation(STATUS_STREAM_CAPTURE_ISOLATION,
                         "a captured stream waits for work outside its capture");
    }
    struct capture *capture = point->capture;
    if (!capture->members || stream->legacy) return capture_refuse_event(capture);
    if (stream->capture && stream->capture != capture) {
        capture->invalidated = stream->capture->invalidated = true;
        return violation(STATUS_STREAM_CAPTURE_MERGE, "the wait would merge two captures");
    }
    if (!stream->capture) {
        if (capture->member_count == MAX_CAPTURE_STREAMS) {
            return violation(STATUS_NOT_SUPPORTED, "the test driver captures at most %d streams",
                             MAX_CAPTURE_STREAMS);
        }
        join(capture, stream);
    }
    unsigned *seen = capture->members[member_index(stream)].seen;
    for (int i = 0; i < capture->member_count; i++) {
        if (seen[i] < point->seen[i]) seen[i] = point->seen[i];
    }
    return STATUS_OK;
}

static void finish(struct capture *capture) {
    struct capture **link = &ongoing;
    while (*link != capture) link = &(*link)->next;
    *link = capture->next;
    for (int i = 0; i < capture->member_count; i++) capture->members[i].stream->capture = NULL;
    free(capture->members);
    capture->members = NULL;
    work_list_clear(&capture->works);
}

void capture_abandon(struct stream *stream) {
    if (stream->capture) finish(stream->capture);
}

int capture_begin(void *handle, unsigned mode) {
    REQUIRE(is_mode(mode));
    struct stream *stream;
    TRY(stream_usable(handle, &stream));
    if (stream->legacy) {
        return violation(STATUS_STREAM_CAPTURE_UNSUPPORTED,
                         "the legacy stream cannot be captured");
    }
    if (stream->capture) {
        return violation(STATUS_ILLEGAL_STATE, "the stream is already being captured");
    }
    struct capture *capture = heap_zeroed(sizeof *capture);
    static unsigned long long captures;
    capture->id = ++captures;
    stream->capture_lingers = false;
    stream->object.kept = stream->context->object.implicit && !stream->queue.submitted;
    capture->mode = mode;
    capture->thread = thread_number();
    capture->members = heap_zeroed(MAX_CAPTURE_STREAMS * sizeof *capture->members);
    capture->next = ongoing;
    ongoing = capture;
    join(capture, stream);
    return STATUS_OK;
}

static int outcome(const struct capture *capture) {
    if (capture->mode != CAPTURE_RELAXED && capture->thread != thread_number()) {
        return violation(STATUS_STREAM_CAPTURE_WRONG_THREAD, "another thread began the capture");
    }
    if (capture->invalidated) return STATUS_STREAM_CAPTURE_INVALIDATED;
    for (int i = 1; i < capture->member_count; i++) {
        if (capture->members[0].seen[i] == capture->members[i].seen[i]) continue;
        return violation(STATUS_STREAM_CAPTURE_UNJOINED, "stream %p has not been joined",
                         (void *)capture->members[i].stream);
    }
    return sticky_status(&capture->members[0].stream->object);
}

int capture_end(void *handle, void **graph) {
    REQUIRE(graph);
    *graph = NULL;
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    TRY(context_must_own(&stream->object));
    struct capture *capture = stream->capture;
    if (!capture) return violation(STATUS_ILLEGAL_STATE, "the stream is not being captured");
    if (member_index(stream) != 0) {
        capture->invalidated = true;
        return violation(STATUS_STREAM_CAPTURE_UNMATCHED, "another stream began the capture");
    }
    int status = outcome(capture);
    if (!status) *graph = graph_create(&capture->works, stream->context);
    finish(capture);
    stream->capture_lingers =
        manners.spoilt_captures_linger && status == STATUS_STREAM_CAPTURE_INVALIDATED;
    return status;
}

int capture_status(void *handle, unsigned *status) {
    REQUIRE(status);
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    if (stream->legacy && blocking_capture(stream->context)) {
        return STATUS_STREAM_CAPTURE_IMPLICIT;
    }
    *status = stream->capture_lingers        ? CAPTURE_INVALIDATED
              : !stream->capture             ? CAPTURE_NONE
              : stream->capture->invalidated ? CAPTURE_INVALIDATED
                                             : CAPTURE_ACTIVE;
    return STATUS_OK;
}

/* Leaves out what the stream has waited for since its own latest work. */
int capture_dependencies(void *handle, unsigned *status, const void **nodes, size_t *count) {
    TRY(capture_status(handle, status));
    if (*status != CAPTURE_ACTIVE) return STATUS_OK;
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    struct member *member = &stream->capture->members[member_index(stream)];
    if (nodes) *nodes = &member->latest;
    if (count) *count = member->latest != NULL;
    return STATUS_OK;
}

int capture_exchange_mode(unsigned *mode) {
    REQUIRE(mode && is_mode(*mode));
    unsigned previous = thread_mode;
    thread_mode = *mode;
    *mode = previous;
    return STATUS_OK;
}

int capture_id(void *handle, unsigned long long *id) {
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    if (id && stream->capture) *id = stream->capture->id;
    return STATUS_OK;
}
