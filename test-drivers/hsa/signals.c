#include "signals.h"

#include "agent.h"
#include "queue.h"

static const struct object_type signal_type = {.kind = "signal"};

struct signal *signal_create(hsa_signal_value_t value) {
    struct signal *signal = object_create(&signal_type, sizeof *signal, &runtime);
    signal->value = value;
    return signal;
}

struct signal *signal_require(hsa_signal_t handle) {
    struct signal *signal = object_require(&signal_type, (void *)handle.handle);
    if (!signal || !signal->rings) return signal;
    violation(0, "a doorbell only takes stores");
    return NULL;
}

void signal_set(struct signal *signal, hsa_signal_value_t value) {
    signal->value = value;
    signal->polled = false;
    engines_wake();
}

static int create(hsa_signal_value_t value, uint32_t count, const hsa_agent_t *consumers,
                  hsa_signal_t *handle) {
    REQUIRE(handle);
    unsigned set;
    TRY(agents_resolve(consumers, count, &set));
    REQUIRE((uint32_t)__builtin_popcount(set) == count);
    *handle = signal_handle(signal_create(value));
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t value, uint32_t count, const hsa_agent_t *consumers,
                               hsa_signal_t *signal) {
    ENTER();
    return create(value, count, consumers, signal);
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t value, uint32_t count,
                                   const hsa_agent_t *consumers, uint64_t attributes,
                                   hsa_signal_t *signal) {
    ENTER();
    REQUIRE(attributes <= HSA_AMD_SIGNAL_AMD_GPU_ONLY);
    return create(value, count, consumers, signal);
}

hsa_status_t hsa_signal_destroy(hsa_signal_t handle) {
    ENTER();
    engines_await_dropped_work();
    struct signal *signal = signal_require(handle);
    if (!signal) return HSA_STATUS_ERROR_INVALID_SIGNAL;
    if (signal->completers || signal->dependents || signal->demand) {
        violation(0, "signal %p is still used by queued work or a waiting thread", (void *)signal);
    }
    object_retire(&signal->object);
    engines_wake();
    lock_announce_change();
    return HSA_STATUS_SUCCESS;
}

/* A change by the host. A silent one wakes no thread; agents poll, so they still see it. */
static void change(struct signal *signal, hsa_signal_value_t value, bool silent) {
    if (signal->value == 0 && value != 0 && signal->dependents) {
        violation(0, "signal %p is reset while queued work still waits for it", (void *)signal);
        signal->early_resets++;
    }
    signal->failed = false;
    signal_set(signal, value);
    if (!silent) lock_announce_change();
}

static hsa_signal_value_t exchange(hsa_signal_t handle, hsa_signal_value_t value, bool silent) {
    struct signal *signal = signal_require(handle);
    if (!signal) return 0;
    if (value > 0 && signal->completers) {
        violation(0, "signal %p is reused before the work that lowers it is done", (void *)signal);
    }
    hsa_signal_value_t old = signal->value;
    change(signal, value, silent);
    return old;
}

static void store(hsa_signal_t handle, hsa_signal_value_t value, bool silent) {
    struct signal *signal = object_find(&signal_type, (void *)handle.handle);
    if (signal && signal->object.alive && signal->rings) return queue_ring(signal->rings, value);
    exchange(handle, value, silent);
}

static void add(hsa_signal_t handle, uint64_t amount) {
    struct signal *signal = signal_require(handle);
    if (signal) change(signal, signal->value + amount, false);
}

/* The first look at unfinished work sees it unfinished; the next sets it going. */
static hsa_signal_value_t load(hsa_signal_t handle) {
    struct signal *signal = signal_require(handle);
    if (!signal) return -1;
    bool again = signal->polled;
    signal->polled = true;
    if (again && signal->completers) {
        engines_want(signal);
        engines_await_briefly();
    }
    return signal->value;
}

static bool holds(hsa_signal_value_t value, hsa_signal_condition_t condition, hsa_signal_value_t other) {
    switch (condition) {
    case HSA_SIGNAL_CONDITION_EQ: return value == other;
    case HSA_SIGNAL_CONDITION_NE: return value != other;
    case HSA_SIGNAL_CONDITION_LT: return value < other;
    case HSA_SIGNAL_CONDITION_GTE: return value >= other;
    default: return violation(true, "%d is no condition", condition);
    }
}

/* The first wait after each change returns early, as the header allows. */
static hsa_signal_value_t await(hsa_signal_t handle, hsa_signal_condition_t condition,
                                hsa_signal_value_t other, uint64_t ticks) {
    struct signal *signal = signal_require(handle);
    if (!signal) return -1;
    if (holds(signal->value, condition, other)) return signal->value;
    if (!signal->polled) {
        signal->polled = true;
        return signal->value;
    }
    const uint64_t longest = 86400ull * TICKS_PER_SECOND;
    uint64_t deadline = nanoseconds_now() + (ticks < longest ? ticks : longest) * NANOSECONDS_PER_TICK;
    signal->demand++;
    engines_want(signal);
    while (signal->object.alive && !holds(signal->value, condition, other) &&
           nanoseconds_now() < deadline) {
        lock_await_change_until(deadline, !engines_awake());
    }
    signal->demand--;
    return signal->object.alive ? signal->value : -1;
}

/* The lock orders everything, so the memory orders differ only in name. */
#define LOADS(order)                                                                             \
    hsa_signal_value_t hsa_signal_load_##order(hsa_signal_t signal) {                            \
        ENTER_INFALLIBLE();                                                                      \
        return load(signal);                                                                     \
    }                                                                                            \
    hsa_signal_value_t hsa_signal_wait_##order(hsa_signal_t signal, hsa_signal_condition_t condition, \
                                               hsa_signal_value_t other, uint64_t ticks,         \
                                               hsa_wait_state_t state) {                         \
        ENTER_INFALLIBLE();                                                                      \
        (void)state;                                                                             \
        return await(signal, condition, other, ticks);                                           \
    }
#define WRITE(name, action)                                                                      \
    void hsa_signal_##name(hsa_signal_t signal, hsa_signal_value_t value) {                      \
        ENTER_INFALLIBLE();                                                                      \
        action;                                                                                  \
    }
#define STORES(order)                                                                            \
    WRITE(store_##order, store(signal, value, false))                                            \
    WRITE(silent_store_##order, store(signal, value, true))
#define UPDATES(order)                                                                           \
    WRITE(add_##order, add(signal, value))                                                       \
    WRITE(subtract_##order, add(signal, -(uint64_t)value))                                       \
    hsa_signal_value_t hsa_signal_exchange_##order(hsa_signal_t signal, hsa_signal_value_t value) { \
        ENTER_INFALLIBLE();                                                                      \
        return exchange(signal, value, false);                                                   \
    }

LOADS(relaxed)
LOADS(scacquire)
STORES(relaxed)
STORES(screlease)
UPDATES(relaxed)
UPDATES(scacquire)
UPDATES(screlease)
UPDATES(scacq_screl)
