/* The entry points of events, on handles. */
#pragma once

enum { EVENT_BLOCKING_SYNC = 1, EVENT_DISABLE_TIMING = 2, EVENT_INTERPROCESS = 4 };

int event_create(void **event, unsigned flags);
int event_destroy(void *event);
int event_record(void *event, void *stream);

/* Makes the stream wait for the event. */
int event_precede(void *stream, void *event, unsigned flags);

int event_query(void *event);
int event_synchronize(void *event);
int event_elapsed(float *milliseconds, void *start, void *end);
