#include "stream.h"

#include <pthread.h>

#include "capture.h"
#include "core/heap.h"
#include "core/vendor.h"

static void retire(struct object *object) { capture_abandon((struct stream *)object); }

static const struct object_type stream_type = {.kind = "stream", .retire = retire};

static bool is_blocking(const struct stream *stream) {
    return !(stream->flags & STREAM_NON_BLOCKING);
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

static void note_end(void *has_ended) { *(_Atomic bool *)has_ended = true; }

/* A thread's default streams go with it. The flag is never freed. */
static const _Atomic bool *watch_thread(void) {
    static pthread_key_t key;
    static bool has_key;
    if (!has_key) has_key = !pthread_key_create(&key, note_end);
    if (!pthread_getspecific(key)) pthread_setspecific(key, heap_zeroed(sizeof(_Atomic bool)));
    return pthread_getspecific(key);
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
    if (thread) stream->thread_has_ended = watch_thread();
    return stream;
}

static bool is_default(void *handle) {
    return !handle || handle == stream_legacy_handle || handle == STREAM_PER_THREAD;
}

int stream_resolve(void *handle, struct stream **stream) {
    if (!is_default(handle)) {
        *stream = object_require(&stream_type, handle);
        return *stream ? STATUS_OK : STATUS_INVALID_HANDLE;
    }
    struct context *context;
    TRY(context_current(&context));
    *stream = default_stream(context, handle == STREAM_PER_THREAD ? thread_number() : 0);
    return STATUS_OK;
}

int stream_usable(void *handle, struct stream **stream) {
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
        stream->object.kept = false;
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

int stream_await(struct stream *stream) {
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

static struct queue *queue_of(void *handle, bool may_be_destroyed) {
    struct stream *stream = may_be_destroyed ? object_find(&stream_type, handle) : NULL;
    return stream || !stream_resolve(handle, &stream) ? &stream->queue : NULL;
}

void vendor_hold(void *handle) {
    struct queue *queue = queue_of(handle, false);
    if (queue) queue_add_gate(queue);
}

void vendor_release(void *handle) {
    struct queue *queue = queue_of(handle, true);
    if (queue) queue_open_gates(queue);
}

long vendor_pending(void *handle) {
    struct queue *queue = queue_of(handle, true);
    return queue ? (long)(queue->submitted - queue->completed) : 0;
}

int stream_open(void **handle, unsigned flags, int priority) {
    REQUIRE(handle && !(flags & ~STREAM_NON_BLOCKING));
    struct context *context;
    TRY(context_usable(&context));
    struct stream *stream = stream_create(context);
    stream->flags = flags;
    stream->priority = priority;
    *handle = stream;
    return STATUS_OK;
}

int stream_destroy(void *handle, bool waits_for_work) {
    if (is_default(handle)) {
        return violation(STATUS_INVALID_HANDLE, "a default stream cannot be destroyed");
    }
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    TRY(context_must_own(&stream->object));
    if (stream->capture) violation(0, "stream %p is still being captured", (void *)stream);
    if (waits_for_work) mark_await(queue_end(&stream->queue));
    object_retire(&stream->object);
    return sticky_status(&stream->object);
}

static int observable(void *handle, struct stream **stream) {
    TRY(stream_usable(handle, stream));
    TRY(capture_forbid(*stream, "a wait or query"));
    return capture_check_unsafe_call();
}

int stream_synchronize(void *handle) {
    struct stream *stream;
    TRY(observable(handle, &stream));
    return stream_await(stream);
}

int stream_query(void *handle) {
    struct stream *stream;
    TRY(observable(handle, &stream));
    bool done = mark_poll(end_for_host(stream), &stream->polled);
    TRY(sticky_status(&stream->object));
    return done ? STATUS_OK : STATUS_NOT_READY;
}

int stream_flags(void *handle, unsigned *flags) {
    REQUIRE(flags);
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    *flags = stream->flags;
    return STATUS_OK;
}

int stream_priority(void *handle, int *priority) {
    REQUIRE(priority);
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    *priority = stream->priority;
    return STATUS_OK;
}

int stream_device(void *handle, int *device) {
    REQUIRE(device);
    struct stream *stream;
    TRY(stream_resolve(handle, &stream));
    *device = stream->context->domain.device;
    return STATUS_OK;
}
