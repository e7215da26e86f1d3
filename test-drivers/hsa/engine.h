/* An engine is a thread with a list of tasks: the packet processor of a queue, or the copier.
   It runs a task only once that is wanted, and the newest first wherever the rules allow. */
#pragma once
#include "core/work.h"
#include "signals.h"

enum task_kind {
    TASK_WORK,        /* a dispatch or a copy */
    TASK_BARRIER_AND, /* these two keep later tasks from launching */
    TASK_BARRIER_OR,
};

struct dependency {
    struct signal *signal; /* NULL once it was seen at 0 */
    unsigned early_resets;
};

/* A task launches in order, which frees its slot of the ring, and finishes in any order. */
struct task {
    enum task_kind kind;
    bool barrier_bit; /* launches only when every earlier task has finished */
    struct work *work;
    struct signal *completion;
    int dependency_count;
    struct dependency *dependencies;
    void (*on_launch)(struct task *task); /* optional */
    bool (*may_run)(struct task *task);   /* optional: logs a violation if not */

    struct engine *engine;
    bool launched, wanted, timed;
    struct task *older, *newer, *next_completer, *next_wanted;
};

struct engine {
    struct domain domain;
    /* Reports a failure, after which every task is dropped. Without it a task fails alone. */
    void (*on_failure)(struct engine *engine);
    bool timing;
    bool faulted; /* one of its own kernels made an illegal access */
    struct task *oldest, *newest;

    int wanted;
    bool awake, busy, stopped, reported;
    pthread_t thread;
    pthread_cond_t woken;
    struct engine *next;
};

/* The engine's memory must last for good. */
bool engine_start(struct engine *engine, int device);

/* Waits for the running task and forgets the others, whose signals stay as they are. */
void engine_stop(struct engine *engine);

void task_depend_on(struct task *task, struct signal *signal);

/* Takes over a task from the heap, and its work. */
void engine_submit(struct engine *engine, struct task *task);
void engine_launch_all_possible(struct engine *engine);
void engine_fail(struct engine *engine, int status);

/* Has it run, with all that it needs and nothing else. */
void task_want(struct task *task);
void engines_want(struct signal *signal);

void engines_wake(void);
bool engines_awake(void);

/* Gives wanted work a moment, so that a poller need not sleep between its looks. */
void engines_await_briefly(void);

/* Afterwards no failed queue has work that counts as a use of anything. */
void engines_await_dropped_work(void);

void engines_fail_queues(int status);
void engines_stop(void);

/* Runs the work on the calling thread, and tells whether it succeeded. */
bool work_run_now(struct work *work);
