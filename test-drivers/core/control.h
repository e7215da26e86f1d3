/* What a test may ask of a test driver. Every driver library exports these. A stream
   is a CUstream, a hipStream_t or an hsa_queue_t *. */
#pragma once
#include <stddef.h>

/* Violations since the last call: returns the count, writes one per line, and clears the log.
   Text that does not fit is cut; it always ends in NUL. `text` may be NULL. */
int gamboa_test_violations(char *text, size_t capacity);

/* Live objects, one per line, each starting with its kind: memory, pinned, registered, stream,
   event, module, context, graph, or in HSA signal or reader. Retained
   primary contexts are not listed, nor are their streams that have only ever been captured. */
int gamboa_test_leaks(char *text, size_t capacity);

/* Queues a closed gate: later work on the stream does not run, and waits on it block. */
void gamboa_test_hold(void *stream);

/* Opens the stream's gates, even if the stream has been destroyed since. */
void gamboa_test_release(void *stream);

/* Calls so far of one entry point, by exported name, or of all for NULL. A name that the library
   does not export is a violation, since its count could never rise. */
long gamboa_test_calls(const char *name);

/* After `skip` more calls of `name` (NULL: any entry point), fails one call with `status`.
   A sticky status poisons the current context. Status 0 disarms. NULL passes over calls that
   return no status; naming such a call of HSA fails every queue. */
void gamboa_test_fail(const char *name, long skip, int status);

/* Whether that failure has yet to happen, which tells a sweep over `skip` where to stop. */
int gamboa_test_failure_armed(void);

/* While on, each copy that is submitted delivers one wrong byte. */
void gamboa_test_corrupt_copies(int on);

/* While on, asynchronous copies touch pageable memory as late as they touch pinned memory. */
void gamboa_test_defer_pageable(int on);

/* Operations on the stream that have not run, gates and event records included. */
long gamboa_test_pending(void *stream);

/* Threads now blocked in a wait, so that a test need not sleep to know that one has arrived. */
int gamboa_test_blocked_threads(void);

/* Depth of the calling thread's context stack. In HIP its current device, in HSA 0. */
int gamboa_test_context_depth(void);

/* Drops the queued work of every poisoned context or failed queue and clears its sticky error. */
void gamboa_test_recover(void);
