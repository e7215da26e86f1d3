#include "engine.h"

#include "core/heap.h"
#include "core/vendor.h"
#include "fault.h"

enum { BRIEF_NANOSECONDS = 2000000 };

static struct engine *engines;

static int fault_status(enum fault fault) {
    bool in_memory = fault == FAULT_ILLEGAL_ADDRESS || fault == FAULT_MISALIGNED;
    return in_memory ? HSA_STATUS_ERROR_MEMORY_FAULT : HSA_STATUS_ERROR_EXCEPTION;
}

bool work_run_now(struct work *work) {
    struct domain domain = {.fault_status = fault_status};
    work->run(work, &domain);
    work_release(work);
    return !domain.sticky_status;
}

static bool has_failed(const struct engine *engine) {
    return engine->on_failure && engine->domain.sticky_status;
}

static bool is_frozen(const struct engine *engine) {
    return engine->on_failure && fault_has_stopped(engine->domain.device);
}

static bool has_work_to_drop(const struct engine *engine) {
    return has_failed(engine) && !is_frozen(engine) && (engine->oldest || !engine->reported);
}

void engines_wake(void) {
    for (struct engine *engine = engines; engine; engine = engine->next) {
        if (!engine->wanted && !has_work_to_drop(engine)) continue;
        engine->awake = true;
        pthread_cond_signal(&engine->woken);
    }
}

bool engines_awake(void) {
    struct engine *engine = engines;
    while (engine && !engine->awake) engine = engine->next;
    return engine;
}

void engines_await_briefly(void) {
    uint64_t deadline = nanoseconds_now() + BRIEF_NANOSECONDS;
    while (engines_awake() && nanoseconds_now() < deadline) lock_await_change_until(deadline, false);
}

static bool is_own_thread(const struct engine *engine) {
    return pthread_equal(engine->thread, pthread_self());
}

void engines_await_dropped_work(void) {
    for (struct engine *engine = engines; engine; engine = engine->next) {
        while (has_work_to_drop(engine) && !engine->stopped && !is_own_thread(engine)) {
            lock_await_change_until(UINT64_MAX / 2, false);
        }
    }
}

void engine_fail(struct engine *engine, int status) {
    if (!engine->domain.sticky_status) engine->domain.sticky_status = status;
    engines_wake();
}

void engines_fail_queues(int status) {
    for (struct engine *engine = engines; engine; engine = engine->next) {
        if (engine->on_failure) engine_fail(engine, status);
    }
}

void vendor_recover(void) {
    for (struct engine *engine = engines; engine; engine = engine->next) {
        if (!is_frozen(engine)) continue;
        engine->domain.sticky_status = HSA_STATUS_ERROR_MEMORY_FAULT;
        engine->reported = true;
        engine->faulted = false;
    }
    faults_clear();
    engines_wake();
    engines_await_dropped_work();
    for (struct engine *engine = engines; engine; engine = engine->next) {
        engine->domain.sticky_status = engine->reported = 0;
    }
}

/* Wanted tasks whose own needs have yet to be followed. A list, as chains can be very long. */
static struct task *to_follow;

static void mark_wanted(struct task *task) {
    if (task->wanted) return;
    task->wanted = true;
    task->engine->wanted++;
    task->next_wanted = to_follow;
    to_follow = task;
}

static void mark_completers(struct signal *signal) {
    for (struct task *task = signal->completers; task; task = task->next_completer) mark_wanted(task);
}

/* Only as far back as the next task that will carry the search on. */
static void mark_predecessors(struct task *task) {
    if (task->launched) return;
    for (struct task *older = task->older; older; older = older->older) {
        if (task->barrier_bit || older->kind != TASK_WORK) {
            mark_wanted(older);
            if (older->barrier_bit || !task->barrier_bit) return;
        } else if (older->barrier_bit) {
            /* That one need not finish, but it must launch. */
            task = older;
        }
    }
}

static void follow_needs(void) {
    if (!to_follow) return;
    while (to_follow) {
        struct task *task = to_follow;
        to_follow = task->next_wanted;
        mark_predecessors(task);
        for (int i = 0; i < task->dependency_count; i++) {
            struct signal *signal = task->dependencies[i].signal;
            if (!signal) continue;
            signal->demand++;
            mark_completers(signal);
        }
    }
    engines_wake();
}

void task_want(struct task *task) {
    mark_wanted(task);
    follow_needs();
}

void engines_want(struct signal *signal) {
    mark_completers(signal);
    follow_needs();
}

void task_depend_on(struct task *task, struct signal *signal) {
    task->dependencies =
        heap_resize(task->dependencies, (task->dependency_count + 1) * sizeof *task->dependencies);
    task->dependencies[task->dependency_count++] = (struct dependency){signal, signal->early_resets};
    signal->dependents++;
}

void engine_submit(struct engine *engine, struct task *task) {
    task->engine = engine;
    task->timed = engine->timing;
    task->older = engine->newest;
    *(engine->newest ? &engine->newest->newer : &engine->oldest) = task;
    engine->newest = task;
    for (int i = 0; task->work && i < task->work->use_count; i++) object_begin_use(task->work->uses[i]);
    if (has_failed(engine)) engines_wake();
    if (!task->completion) return;
    task->next_completer = task->completion->completers;
    task->completion->completers = task;
    task->completion->polled = false;
    if (task->completion->demand) task_want(task);
}

static void drop_dependency(struct task *task, struct dependency *dependency) {
    if (!dependency->signal) return;
    dependency->signal->dependents--;
    dependency->signal->demand -= task->wanted;
    dependency->signal = NULL;
}

static void task_free(struct task *task) {
    struct engine *engine = task->engine;
    *(task->older ? &task->older->newer : &engine->oldest) = task->newer;
    *(task->newer ? &task->newer->older : &engine->newest) = task->older;
    engine->wanted -= task->wanted;
    if (task->completion) {
        struct task **link = &task->completion->completers;
        while (*link != task) link = &(*link)->next_completer;
        *link = task->next_completer;
    }
    for (int i = 0; i < task->dependency_count; i++) drop_dependency(task, &task->dependencies[i]);
    for (int i = 0; task->work && i < task->work->use_count; i++) object_end_use(task->work->uses[i]);
    work_release(task->work);
    free(task->dependencies);
    free(task);
}

static void launch(struct task *task) {
    if (!task->launched && task->on_launch) task->on_launch(task);
    task->launched = true;
}

void engine_launch_all_possible(struct engine *engine) {
    for (struct task *task = engine->oldest; task && !is_frozen(engine); task = task->newer) {
        if (task->barrier_bit && task->older) return;
        launch(task);
        if (task->kind != TASK_WORK) return;
    }
}

/* A signal below 0 fails the task: either its work failed, or it would be awaited for ever. */
static bool may_finish(struct task *task, int *status) {
    int open = 0;
    for (int i = 0; i < task->dependency_count; i++) {
        struct dependency *dependency = &task->dependencies[i];
        struct signal *signal = dependency->signal;
        if (!signal) continue;
        if (signal->value < 0) {
            if (!signal->failed) violation(0, "signal %p went below 0 while awaited", (void *)signal);
            *status = HSA_STATUS_ERROR_EXCEPTION;
            return true;
        }
        if (signal->value && signal->object.alive && signal->early_resets == dependency->early_resets) {
            open++;
        } else {
            drop_dependency(task, dependency);
        }
    }
    return open == 0 || (task->kind == TASK_BARRIER_OR && open < task->dependency_count);
}

static struct task *next_task(struct engine *engine, int *status) {
    engine_launch_all_possible(engine);
    struct task *task = NULL;
    for (struct task *at = engine->oldest; at && at->launched; at = at->newer) task = at;
    while (task && !(task->wanted && may_finish(task, status))) task = task->older;
    return task;
}

static void finish(struct task *task, uint64_t start, bool failed) {
    struct signal *signal = task->completion;
    if (signal) {
        if (!failed && !signal->failed && signal->value <= 0) {
            violation(0, "completion signal %p was not raised above 0", (void *)signal);
        }
        signal->timed_by = task->timed ? task->engine : NULL;
        signal->start = start;
        signal->end = ticks_now();
        signal->failed |= failed;
    }
    task_free(task);
    if (signal) signal_set(signal, signal->failed ? -1 : signal->value - 1);
    lock_announce_change();
}

static void run(struct engine *engine, struct task *task, int status) {
    uint64_t start = ticks_now();
    struct domain *domain = &engine->domain;
    /* Work on freed memory has been logged at the free. */
    if (!status && task->work && (work_dead_use(task->work) || !task->may_run(task))) {
        status = HSA_STATUS_ERROR_MEMORY_FAULT;
    }
    if (!status && task->work) task->work->run(task->work, domain);
    if (engine->on_failure && domain->sticky_status == HSA_STATUS_ERROR_MEMORY_FAULT && task->work) {
        engine->faulted = true;
        return fault_raise(domain->device);
    }
    if (!domain->sticky_status) domain->sticky_status = status;
    /* A failed queue finishes its task after it has reported the failure. */
    if (has_failed(engine)) return;
    finish(task, start, domain->sticky_status);
    domain->sticky_status = 0;
}

static bool step(struct engine *engine) {
    int status = 0;
    if (is_frozen(engine)) return false;
    if (!has_failed(engine)) {
        struct task *task = engine->wanted ? next_task(engine, &status) : NULL;
        if (task) run(engine, task, status);
        return task;
    }
    if (!engine->reported) engine->on_failure(engine);
    engine->reported = true;
    while (engine->oldest) {
        launch(engine->oldest);
        finish(engine->oldest, ticks_now(), true);
    }
    return false;
}

static void *serve(void *data) {
    struct engine *engine = data;
    LOCK_SCOPE();
    call_set_name(engine->on_failure ? "packet processor" : "copy engine");
    while (!engine->stopped) {
        engine->busy = true;
        bool progressed = step(engine);
        engine->busy = false;
        if (progressed && !engine->stopped) continue;
        engine->awake = false;
        lock_announce_change();
        if (!engine->stopped) lock_await(&engine->woken);
    }
    return NULL;
}

bool engine_start(struct engine *engine, int device) {
    engine->domain = (struct domain){.device = device, .fault_status = fault_status};
    pthread_cond_init(&engine->woken, NULL);
    engine->stopped = pthread_create(&engine->thread, NULL, serve, engine);
    if (engine->stopped) return false;
    pthread_detach(engine->thread);
    engine->next = engines;
    engines = engine;
    return true;
}

void engine_stop(struct engine *engine) {
    if (engine->stopped) return;
    engine->stopped = true;
    pthread_cond_signal(&engine->woken);
    /* It keeps its own link, as a waiting thread may be walking through it. */
    struct engine **link = &engines;
    while (*link != engine) link = &(*link)->next;
    *link = engine->next;
    while (engine->busy && !is_own_thread(engine)) lock_await_change_until(UINT64_MAX / 2, false);
    while (engine->oldest) task_free(engine->oldest);
    lock_announce_change();
}

void engines_stop(void) {
    while (engines) engine_stop(engines);
}
