/* One lock guards all of a driver's state. It is dropped to wait, to run work and to compile.
   Functions of the core expect it to be held unless their comment says otherwise. */
#pragma once

void lock_acquire(void);
void lock_release(void);

/* Sleeps, without the lock, until another thread announces a change. */
void lock_await_change(void);
void lock_announce_change(void);
int lock_sleepers(void);

static inline void lock_leave_scope(int *unused) {
    (void)unused;
    lock_release();
}

/* Holds the lock to the end of the enclosing block. */
#define LOCK_SCOPE() \
    __attribute__((cleanup(lock_leave_scope), unused)) int lock_scope = (lock_acquire(), 0)
