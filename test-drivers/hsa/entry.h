/* How every entry point begins. */
#pragma once
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include "core/entry.h"
#include "core/object.h"

#define BAD_ARGUMENT HSA_STATUS_ERROR_INVALID_ARGUMENT

/* Takes the lock for the whole call, counts the call and fails it if a test asked for that. */
#define ENTER_BEFORE_INIT()                               \
    static struct entry_point entry = {.name = __func__}; \
    LOCK_SCOPE();                                         \
    TRY(call_begin(&entry))

#define ENTER()          \
    ENTER_BEFORE_INIT(); \
    TRY(entry_require_init())

/* For calls that return no status. A failure chosen for one of them fails every queue. */
#define ENTER_INFALLIBLE()                                                    \
    static struct entry_point entry = {.name = __func__, .infallible = true}; \
    LOCK_SCOPE();                                                             \
    entry_begin_infallible(&entry)

int entry_require_init(void);
void entry_begin_infallible(struct entry_point *entry);

/* Calls the client's callback without the lock. */
#define UNLOCKED(call)                \
    ({                                \
        lock_release();               \
        hsa_status_t result = (call); \
        lock_acquire();               \
        result;                       \
    })

/* One case of a switch over attributes, which writes to `value`. */
#define ANSWER(attribute, type, ...)                     \
    case attribute:                                      \
        memcpy(value, &(type){__VA_ARGS__}, sizeof(type)); \
        return HSA_STATUS_SUCCESS

int unknown_attribute(int attribute);

/* Owns all that the last hsa_shut_down ends. */
extern struct domain runtime;

/* Not nanoseconds, so that a client has to ask. */
enum { NANOSECONDS_PER_TICK = 10, TICKS_PER_SECOND = 1000000000 / NANOSECONDS_PER_TICK };

static inline uint64_t ticks_now(void) { return nanoseconds_now() / NANOSECONDS_PER_TICK; }
