/* Streams, and the implicit order between the legacy stream and the blocking ones. */
#pragma once
#include "context.h"

enum { STREAM_NON_BLOCKING = 1 };
#define STREAM_PER_THREAD ((void *)2)

/* The driver supplies this: what, besides NULL, names the legacy stream. */
extern void *const stream_legacy_handle;

/* The driver supplies this too: where the two vendors part. */
extern const struct manners {
    bool pinned_copies_wait;     /* an asynchronous copy within pinned memory waits all the same */
    bool managed_copies_wait;    /* and so does one between any two of managed and pinned memory */
    bool event_waits_lock;       /* a thread that waits for an event keeps all others from it */
    bool captures_hide_events;   /* an event from before a capture counts as part of it */
    bool events_need_stream;     /* asking about an event reads its stream, even a destroyed one */
    bool spoilt_captures_linger; /* an invalidated capture is still reported after its end */
} manners;

/* The driver supplies this too: what becomes of an asynchronous fill of host or managed memory. */
enum host_fill { HOST_FILL_QUEUED, HOST_FILL_WAITS, HOST_FILL_WAITS_AND_LEAVES_GRAPHS };
enum host_fill host_fill_manner(void);

struct stream {
    struct object object;
    struct queue queue;
    struct context *context;
    unsigned flags;
    int priority;
    bool legacy;
    unsigned long thread; /* whose per-thread default stream this is, or 0 */
    const _Atomic bool *thread_has_ended;
    bool polled;
    uint64_t seen_of_legacy, seen_by_legacy; /* steps that are already ordered */
    struct capture *capture;
    bool capture_lingers;
    struct stream *next;
};

/* The stream behind a handle. Only the default streams need a current context for this. */
int stream_resolve(void *handle, struct stream **stream);

/* A stream to queue on or wait for: its context is current and not poisoned, and no capture
   stands in the way. It may itself be capturing. */
int stream_usable(void *handle, struct stream **stream);

/* Queues or captures the work, and takes over the caller's reference. */
void stream_submit(struct stream *stream, struct work *work);
void stream_depend_on(struct stream *stream, struct mark mark);

/* Runs the stream dry, and returns its context's sticky error, if any. */
int stream_await(struct stream *stream);

void streams_advance(struct context *context);
void streams_await(struct context *context);

/* The entry points, on handles. */
int stream_open(void **stream, unsigned flags, int priority);
int stream_destroy(void *stream, bool waits_for_work);
int stream_synchronize(void *stream);
int stream_query(void *stream);
int stream_flags(void *stream, unsigned *flags);
int stream_priority(void *stream, int *priority);
int stream_device(void *stream, int *device);
