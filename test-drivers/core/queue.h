/* In-order queues that run nothing until somebody waits, and then only what the wait needs.
   Work runs on the waiting thread. A queue must never be freed, as marks point to it. */
#pragma once
#include <stdint.h>

#include "work.h"

struct queue {
    struct domain *domain;
    struct step *head, *tail;
    uint64_t submitted, completed;
    uint64_t opened; /* gates among this many first steps are open */
    bool running;
};

/* Stands for the first `count` steps of a queue. The zero mark is always reached. */
struct mark {
    struct queue *queue;
    uint64_t count;
};

static inline struct mark queue_end(struct queue *queue) {
    return (struct mark){queue, queue->submitted};
}

static inline bool mark_reached(struct mark mark) {
    return !mark.queue || mark.queue->completed >= mark.count;
}

/* Takes over the caller's reference. */
void queue_submit(struct queue *queue, struct work *work);
void queue_depend_on(struct queue *queue, struct mark mark);
void queue_add_gate(struct queue *queue);
void queue_open_gates(struct queue *queue);

/* The next three drop the lock while work runs. */

/* Runs what can run without blocking, and tells whether that reached the mark. */
bool mark_advance(struct mark mark);
void mark_await(struct mark mark);

/* Refuses the first time, and advances from then on: a poller gets there, a single look does not.
   `polled` is the caller's memory of the first time. */
bool mark_poll(struct mark mark, bool *polled);

/* Keeps the first status. The domain's queues then drop their work and ignore their gates. */
void domain_poison(struct domain *domain, int status);
