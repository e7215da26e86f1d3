#include "stream.h"

#include "capture.h"
#include "core/vendor.h"

enum { HIGHEST_PRIORITY = -5 };

static void retire(struct object *object) { capture_abandon((struct stream *)object); }

static const struct object_type stream_type = {.kind = "stream", .retire = retire};

static bool is_blocking(const struct stream *stream) {
    return !(stream->flags & CU_STREAM_NON_BLOCKING);
}

/* An unlinked stream keeps its own link, as a waiting thread may be walking through it. */
static void unlink_finished(struct context *context) {
    for (struct stream **link = &context->streams; *link;) {
        if (!(*link)->object.alive && !(*link)->queue.head) {
            *link = (*link)->next;
        } else {
            link = &(*link)->next;
        }
    }
}

static struct stream *stream_create(struct context *context) {
    unlink_finished(context);
    struct stream *stream = object_create(&stream_type, sizeof *stream, &context->domain);
    stream->queue.domain = &context->domain;
    stream->context = context;
    stream->next = context->streams;
    return context->streams = stream;
}

/* Thread 0 stands for the legacy stream. */
static struct stream *default_stream(struct context *context, unsigned long thread) {
    for (struct stream *stream = context->streams; stream; stream = stream->next) {
        if (stream->object.implicit && stream->thread == thread) return stream;
    }
    struct stream *stream = stream_create(context);
    stream->object.implicit = true;
    stream->legacy = thread == 0;
    stream->thread = thread;
    return stream;
}

static bool is_default(CUstream handle) {
    return !handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
}

CUresult stream_resolve(CUstream handle, struct stream **stream) {
    if (!is_default(handle)) {
        *stream = object_require(&stream_type, handle);
        return *stream ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
    }
    struct context *context;
    TRY(context_current(&context));
    *stream = default_stream(context, handle == CU_STREAM_PER_THREAD ? thread_number() : 0);
    return CUDA_SUCCESS;
}

CUresult stream_usable(CUstream handle, struct stream **stream) {
    TRY(stream_resolve(handle, stream));
    TRY(context_must_own(&(*stream)->object));
    TRY(sticky_status(&(*stream)->object));
    return capture_check_stream(*stream);
}

static void depend_once(struct stream *waiter, struct stream *awaited, uint64_t *seen) {
    if (*seen == awaited->queue.submitted) return;
    *seen = awaited->queue.submitted;
    queue_depend_on(&waiter->queue, queue_end(&awaited->queue));
}

static void add_implicit_order(struct stream *stream) {
    if (!is_blocking(stream)) return;
    for (struct stream *other = stream->context->streams; other; other = other->next) {
        if (other == stream || !is_blocking(other)) continue;
        if (stream->legacy) depend_once(stream, other, &other->seen_by_legacy);
        if (other->legacy) depend_once(stream, other, &stream->seen_of_legacy);
    }
}

void stream_submit(struct stream *stream, struct work *work) {
    if (stream->capture) {
        capture_add(stream, work);
    } else {
        add_implicit_order(stream);
        queue_submit(&stream->queue, work);
    }
}

void stream_depend_on(struct stream *stream, struct mark mark) {
    add_implicit_order(stream);
    queue_depend_on(&stream->queue, mark);
}

/* Only the legacy stream answers for the work of others. */
static struct mark end_for_host(struct stream *stream) {
    if (stream->legacy) add_implicit_order(stream);
    return queue_end(&stream->queue);
}

CUresult stream_await(struct stream *stream) {
    mark_await(end_for_host(stream));
    return sticky_status(&stream->object);
}

void streams_advance(struct context *context) {
    for (struct stream *stream = context->streams; stream; stream = stream->next) {
        mark_advance(queue_end(&stream->queue));
    }
}

void streams_await(struct context *context) {
    for (struct stream *stream = context->streams; stream; stream = stream->next) {
        mark_await(queue_end(&stream->queue));
    }
}

struct queue *vendor_queue(void *handle, bool may_be_destroyed) {
    struct stream *stream = may_be_destroyed ? object_find(&stream_type, handle) : NULL;
    return stream || !stream_resolve(handle, &stream) ? &stream->queue : NULL;
}

static CUresult create(CUstream *handle, unsigned flags, int priority) {
    REQUIRE(handle && !(flags & ~CU_STREAM_NON_BLOCKING));
    struct context *context;
    TRY(context_usable(&context));
    struct stream *stream = stream_create(context);
    stream->flags = flags;
    stream->priority = priority > 0 ? 0 : priority < HIGHEST_PRIORITY ? HIGHEST_PRIORITY : priority;
    *handle = (CUstream)stream;
    return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *handle, unsigned flags) {
    ENTER();
    return create(handle, flags, 0);
}

CUresult cuStreamCreateWithPriority(CUstream *handle, unsigned flags, int priority) {
    ENTER();
    return create(handle, flags, priority);
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    ENTER();
    struct context *context;
    TRY(context_current(&context));
    if (least) *least = 0;
    if (greatest) *greatest = HIGHEST_PRIORITY;
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream handle) {
    ENTER();
    if (is_default(handle)) {
        return violation(CUDA_ERROR_INVALID_HANDLE, "a default stream cannot be destroyed");
    }
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    TRY(context_must_own(&stream->object));
    if (stream->capture) violation(0, "stream %p is still being captured", (void *)stream);
    object_retire(&stream->object);
    return sticky_status(&stream->object);
}

static CUresult observable(CUstream handle, struct stream **stream) {
    TRY(stream_usable(handle, stream));
    TRY(capture_forbid(*stream, "a wait or query"));
    return capture_check_unsafe_call();
}

CUresult cuStreamSynchronize(CUstream handle) {
    ENTER();
    struct stream *stream;
    TRY(observable(handle, &stream));
    return stream_await(stream);
}

CUresult cuStreamQuery(CUstream handle) {
    ENTER();
    struct stream *stream;
    TRY(observable(handle, &stream));
    bool done = mark_poll(end_for_host(stream), &stream->polled);
    TRY(sticky_status(&stream->object));
    return done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuStreamGetCtx(CUstream handle, CUcontext *context) {
    ENTER();
    REQUIRE(context);
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    *context = (CUcontext)stream->context;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetFlags(CUstream handle, unsigned *flags) {
    ENTER();
    REQUIRE(flags);
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    *flags = stream->flags;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetPriority(CUstream handle, int *priority) {
    ENTER();
    REQUIRE(priority);
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    *priority = stream->priority;
    return CUDA_SUCCESS;
}

#if POSED_VERSION >= 12080
CUresult cuStreamGetDevice(CUstream handle, CUdevice *device) {
    ENTER();
    REQUIRE(device);
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    *device = stream->context->domain.device;
    return CUDA_SUCCESS;
}
#endif
