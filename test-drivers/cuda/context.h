/* Contexts and each thread's stack of them. */
#pragma once
#include "core/queue.h"
#include "entry.h"

struct context {
    struct object object;
    struct domain domain;
    unsigned flags;
    bool primary;
    bool active; /* a primary context keeps its handle while nobody retains it */
    int retains;
    struct stream *streams; /* live ones, and destroyed ones that still have work */
    struct context *older;
};

static inline struct context *context_of(struct domain *domain) {
    return (struct context *)((char *)domain - offsetof(struct context, domain));
}

/* The top of the thread's stack, unchecked; NULL if the stack is empty. */
struct context *context_top(void);

/* The current context, which must exist and be active, but may be poisoned. */
CUresult context_current(struct context **context);

/* The current context, or its sticky error. */
CUresult context_usable(struct context **context);

CUresult context_require(CUcontext handle, struct context **context);

/* The object's own context must be current. */
CUresult context_must_own(const struct object *object);

static inline CUresult sticky_status(const struct object *object) {
    return object->owner ? object->owner->sticky_status : CUDA_SUCCESS;
}

/* Forgets the work of poisoned contexts, which then no longer counts as a use of anything. */
void contexts_drop_dead_work(void);
