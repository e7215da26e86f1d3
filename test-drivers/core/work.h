/* Something for a queue to do. It is counted, because a graph queues the same work many times. */
#pragma once
#include "object.h"

struct work {
    /* Called with the lock held; drops it around anything long. */
    void (*run)(struct work *work, struct domain *domain);
    void (*destroy)(struct work *work); /* optional */
    bool survives_faults;               /* bookkeeping that a poisoned domain still does */
    bool runs_at_instantiation;         /* of a graph that has it, and never at a launch */
    int references;
    int use_count;
    struct object **uses; /* what must stay alive while this is queued */
};

/* `size` is that of the record whose first member is the work. */
void *work_create(size_t size, void (*run)(struct work *, struct domain *));
void work_add_use(struct work *work, struct object *object);
struct work *work_retain(struct work *work);
void work_release(struct work *work);

/* One of the objects it uses that the client has given up, or NULL. */
struct object *work_dead_use(const struct work *work);
