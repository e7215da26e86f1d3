/* Signals. Looking at one is what makes the work behind it run. */
#pragma once
#include "entry.h"

struct signal {
    struct object object;
    hsa_signal_value_t value;
    struct task *completers; /* unfinished tasks that will lower it, newest first */
    int dependents;          /* unfinished tasks that have yet to see it at 0 */
    int demand;              /* waiting threads, and wanted tasks among the dependents */
    unsigned early_resets;   /* times that it left 0 before a dependent had seen that */
    bool polled;             /* looked at since it last changed or got new work */
    bool failed;             /* made negative by the driver */
    const struct engine *timed_by;
    uint64_t start, end;     /* in ticks, of the task that last lowered it */
    struct aql_queue *rings; /* if it is a doorbell */
};

struct signal *signal_create(hsa_signal_value_t value);

static inline hsa_signal_t signal_handle(struct signal *signal) {
    return (hsa_signal_t){(uintptr_t)signal};
}

/* A live signal that is no doorbell; otherwise NULL, with a violation logged. */
struct signal *signal_require(hsa_signal_t handle);

/* Sets the value and wakes the engines, but no waiting thread. */
void signal_set(struct signal *signal, hsa_signal_value_t value);
