/* Stream capture, and the rules about what may happen while one is under way.
   Each refusal here logs a violation and invalidates the captures concerned. */
#pragma once
#include "stream.h"

enum { MAX_CAPTURE_STREAMS = 16 };
enum { CAPTURE_GLOBAL, CAPTURE_THREAD_LOCAL, CAPTURE_RELAXED };
enum { CAPTURE_NONE, CAPTURE_ACTIVE, CAPTURE_INVALIDATED };

/* A point in a capture: how much of each member stream's work lies before it. */
struct capture_point {
    struct capture *capture;
    unsigned seen[MAX_CAPTURE_STREAMS];
};

/* For calls that the calling thread's capture mode may prohibit. */
int capture_check_unsafe_call(void);

/* Refuses an invalidated capture, and the legacy stream while a blocking stream captures. */
int capture_check_stream(struct stream *stream);

/* Refuse `what` if the stream, or any stream of the context, is being captured. */
int capture_forbid(struct stream *stream, const char *what);
int capture_forbid_in_context(struct context *context);

/* Refuses a look from the host at an event that was recorded in this capture. */
int capture_refuse_event(struct capture *capture);

void capture_add(struct stream *stream, struct work *work);

/* The end of a capturing stream, for the caller to free. */
struct capture_point *capture_point_create(struct stream *stream);

/* Makes the stream wait for the point, joining its capture. NULL stands for uncaptured work. */
int capture_wait(struct stream *stream, const struct capture_point *point);

/* Ends the capture that a dying stream is part of, if any. */
void capture_abandon(struct stream *stream);

/* The entry points, on handles. */
int capture_begin(void *stream, unsigned mode);
int capture_end(void *stream, void **graph);
int capture_status(void *stream, unsigned *status);
int capture_dependencies(void *stream, unsigned *status, const void **nodes, size_t *count);
int capture_exchange_mode(unsigned *mode);

/* Writes the id of the stream's capture, if it has one and `id` is not NULL. */
int capture_id(void *stream, unsigned long long *id);
