/* One lock guards all of a driver's state. It is dropped to wait, to run work and to compile.
   Functions of the core expect it to be held unless their comment says otherwise. */
#pragma once
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

void lock_acquire(void);
void lock_release(void);

/* Sleeps, without the lock, until another thread announces a change. */
void lock_await_change(void);
void lock_announce_change(void);
int lock_sleepers(void);

/* On the monotonic clock. Needs no lock. */
uint64_t nanoseconds_now(void);

/* The same sleep with a deadline. It counts as a sleeper only if `blocked`. */
void lock_await_change_until(uint64_t deadline, bool blocked);

/* For the driver's own threads, which should not wake at every change. */
void lock_await(pthread_cond_t *condition);

static inline void lock_leave_scope(int *unused) {
    (void)unused;
    lock_release();
}

/* Holds the lock to the end of the enclosing block. */
#define LOCK_SCOPE() \
    __attribute__((cleanup(lock_leave_scope), unused)) int lock_scope = (lock_acquire(), 0)
