#include "lock.h"

#include <pthread.h>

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
