#include "objects.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const KIND_NAMES[] = {"context", "stream", "memory", "event", "module", "kernel"};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

enum { BUCKETS = 4099 };
static struct object *buckets[BUCKETS];

/* Each list has its newest object first. Queues share one, so that their ages can be compared. */
static struct object **bucket_of(enum kind kind, const void *handle) {
    return &buckets[kind == QUEUE ? 0 : (uintptr_t)handle % BUCKETS];
}

struct object *object_add(enum kind kind, void *handle) {
    if (!handle) return NULL;
    struct object *object = malloc(sizeof *object);
    if (!object) abort();
    struct object **bucket = bucket_of(kind, handle);
    pthread_mutex_lock(&lock);
    *object = (struct object){.kind = kind, .handle = handle, .references = 1, .next = *bucket};
    *bucket = object;
    pthread_mutex_unlock(&lock);
    return object;
}

static struct object **link_to(enum kind kind, const void *handle) {
    struct object **link = bucket_of(kind, handle);
    while (*link && ((*link)->handle != handle || (*link)->kind != kind)) link = &(*link)->next;
    return link;
}

struct object *object_find(enum kind kind, const void *handle) {
    pthread_mutex_lock(&lock);
    struct object *object = *link_to(kind, handle);
    pthread_mutex_unlock(&lock);
    return object;
}

cl_int object_require(enum kind kind, const void *handle) { return object_count(kind, handle, 0); }

cl_int object_count(enum kind kind, const void *handle, int change) {
    pthread_mutex_lock(&lock);
    struct object **link = link_to(kind, handle), *object = *link;
    bool held = object != NULL;
    if (held && (object->references += change) == 0) {
        *link = object->next;
        free(object);
    }
    pthread_mutex_unlock(&lock);
    return held ? CL_SUCCESS : violation(CL_INVALID_VALUE, "a handle is wild or has been released");
}

cl_int command_queued(cl_int status, const cl_event *event) {
    if (!status && event) object_add(EVENT, *event);
    return status;
}

/* A client may keep a context for good, with one queue for maps and unmaps. */
static bool may_be_kept(const struct object *object) {
    if (object->kind == CONTEXT) return object->references == 1;
    if (object->kind != QUEUE || object->has_worked || !*link_to(CONTEXT, object->context)) return false;
    for (const struct object *older = object->next; older; older = older->next) {
        if (older->kind == QUEUE && older->context == object->context && !older->has_worked) return false;
    }
    return true;
}

int gamboa_test_leaks(char *text, size_t capacity) {
    int count = 0;
    size_t used = 0;
    if (text && capacity) *text = '\0';
    pthread_mutex_lock(&lock);
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
        for (const struct object *object = buckets[bucket]; object; object = object->next) {
            if (may_be_kept(object)) continue;
            count++;
            if (text && used < capacity) {
                used += snprintf(text + used, capacity - used, "%s %p\n", KIND_NAMES[object->kind], object->handle);
            }
        }
    }
    pthread_mutex_unlock(&lock);
    return count;
}
