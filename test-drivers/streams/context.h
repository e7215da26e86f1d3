/* What streams belong to. HIP has one context for each device. */
#pragma once
#include "core/queue.h"
#include "status.h"

struct context {
    struct object object;
    struct domain domain;
    unsigned flags;
    bool primary;
    bool active; /* a primary context keeps its handle while nobody retains it */
    int retains;
    struct stream *streams; /* live ones, and destroyed ones that still have work */
    struct context *peer;   /* the last one to which it was given peer access */
    struct context *older;
};

static inline struct context *context_of(struct domain *domain) {
    return (struct context *)((char *)domain - offsetof(struct context, domain));
}

/* The driver supplies these three. The first gives the current context, which may be poisoned; the
   second refuses an object that the current context may not work on. */
int context_current(struct context **context);
int context_must_own(const struct object *object);
int context_fault_status(enum fault fault);

extern const struct object_type context_type;
struct context *context_create(int device);

/* The current context, or its sticky error. */
int context_usable(struct context **context);

static inline int sticky_status(const struct object *object) {
    return object->owner ? object->owner->sticky_status : STATUS_OK;
}

/* Forgets the work of poisoned contexts, which then no longer counts as a use of anything. */
void contexts_drop_dead_work(void);

int device_require(int device);

/* Tells threads apart for good, which pthread_t does not. */
unsigned long thread_number(void);
