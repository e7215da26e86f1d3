#include "queue.h"

#include "heap.h"
#include "lock.h"

struct step {
    struct step *next;
    struct work *work; /* NULL for a gate or a dependency */
    struct mark dependency;
    bool gate;
};

static struct step *append(struct queue *queue) {
    struct step *step = heap_zeroed(sizeof *step);
    *(queue->head ? &queue->tail->next : &queue->head) = step;
    queue->tail = step;
    queue->submitted++;
    return step;
}

void queue_submit(struct queue *queue, struct work *work) {
    for (int i = 0; i < work->use_count; i++) object_begin_use(work->uses[i]);
    append(queue)->work = work;
}

void queue_depend_on(struct queue *queue, struct mark mark) {
    if (!mark_reached(mark) && mark.queue != queue) append(queue)->dependency = mark;
}

void queue_add_gate(struct queue *queue) { append(queue)->gate = true; }

void queue_open_gates(struct queue *queue) {
    queue->opened = queue->submitted;
    lock_announce_change();
}

static void perform(struct queue *queue, struct work *work) {
    /* Work on freed memory is dropped; the free has already been logged. */
    if (work->survives_faults || (!queue->domain->sticky_status && !work_dead_use(work))) {
        queue->running = true;
        work->run(work, queue->domain);
        queue->running = false;
    }
    for (int i = 0; i < work->use_count; i++) object_end_use(work->uses[i]);
    work_release(work);
}

static void complete_head(struct queue *queue) {
    struct step *step = queue->head;
    if (step->work) perform(queue, step->work);
    queue->head = step->next;
    queue->completed++;
    free(step);
    lock_announce_change();
}

/* The queue whose head can complete next on the way to the mark, or NULL if the way is barred.
   Dependencies point only to earlier steps, so the walk ends. */
static struct queue *next_to_run(struct mark mark) {
    for (struct queue *queue = mark.queue;; queue = queue->head->dependency.queue) {
        if (queue->running) return NULL;
        if (queue->domain->sticky_status) return queue;
        if (queue->head->gate && queue->completed >= queue->opened) return NULL;
        if (mark_reached(queue->head->dependency)) return queue;
    }
}

bool mark_advance(struct mark mark) {
    while (!mark_reached(mark)) {
        struct queue *queue = next_to_run(mark);
        if (!queue) return false;
        complete_head(queue);
    }
    return true;
}

void mark_await(struct mark mark) {
    while (!mark_advance(mark)) lock_await_change();
}

bool mark_poll(struct mark mark, bool *polled) {
    bool reached = *polled ? mark_advance(mark) : mark_reached(mark);
    *polled = !reached;
    return reached;
}

void domain_poison(struct domain *domain, int status) {
    if (!domain->sticky_status) domain->sticky_status = status;
    lock_announce_change();
}
