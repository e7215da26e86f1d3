#include "lock.h"

#include <time.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int sleepers;

void lock_acquire(void) { pthread_mutex_lock(&mutex); }

void lock_release(void) { pthread_mutex_unlock(&mutex); }

void lock_await_change(void) {
    sleepers++;
    pthread_cond_wait(&changed, &mutex);
    sleepers--;
}

void lock_announce_change(void) { pthread_cond_broadcast(&changed); }

int lock_sleepers(void) { return sleepers; }

uint64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ull + now.tv_nsec;
}

void lock_await_change_until(uint64_t deadline, bool blocked) {
    struct timespec end = {deadline / 1000000000, deadline % 1000000000};
    sleepers += blocked;
    pthread_cond_clockwait(&changed, &mutex, CLOCK_MONOTONIC, &end);
    sleepers -= blocked;
}

void lock_await(pthread_cond_t *condition) { pthread_cond_wait(condition, &mutex); }
