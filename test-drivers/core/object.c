#include "object.h"

#include <search.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "text.h"
#include "violation.h"

static void *every_object; /* a search tree, so that a wild handle is never dereferenced */
static struct object live = {.previous = &live, .next = &live};

static int by_address(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

/* Records are kept for ever, so they stay out of malloc, where a soak would take them for a leak. */
static void *new_record(size_t size) {
    enum { CHUNK_BYTES = 1 << 20 };
    static char *next, *end;
    size = (size + alignof(max_align_t) - 1) & -alignof(max_align_t);
    while ((size_t)(end - next) < size) {
        size_t bytes = size > CHUNK_BYTES ? size : CHUNK_BYTES;
        char *chunk = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (chunk == MAP_FAILED) {
            usleep(1000); /* waited out, as in heap.h */
        } else {
            next = chunk;
            end = chunk + bytes;
        }
    }
    next += size;
    return next - size;
}

void *object_create(const struct object_type *type, size_t size, struct domain *owner) {
    struct object *object = new_record(size);
    *object = (struct object){
        .type = type, .owner = owner, .alive = true, .previous = live.previous, .next = &live};
    live.previous->next = object;
    live.previous = object;
    tsearch(object, &every_object, by_address);
    return object;
}

void *object_find(const struct object_type *type, const void *handle) {
    struct object **found = tfind(handle, &every_object, by_address);
    return found && (*found)->type == type ? *found : NULL;
}

void *object_require(const struct object_type *type, const void *handle) {
    struct object *object = object_find(type, handle);
    if (object && object->alive) return object;
    violation(0, "%s %p %s", type->kind, handle, object ? "was destroyed" : "is not a valid handle");
    return NULL;
}

static void dispose_if_unused(struct object *object) {
    if (!object->alive && !object->uses && object->type->dispose) object->type->dispose(object);
}

void object_retire(struct object *object) {
    if (!object->alive) return;
    object->alive = false;
    object->previous->next = object->next;
    object->next->previous = object->previous;
    if (object->type->retire) object->type->retire(object);
    dispose_if_unused(object);
}

void objects_retire_owned_by(const struct domain *owner) {
    /* A retired object keeps its forward link, so the walk survives retirements that cascade. */
    for (struct object *object = live.next; object != &live; object = object->next) {
        if (object->owner == owner) object_retire(object);
    }
}

void object_begin_use(struct object *object) { object->uses++; }

void object_end_use(struct object *object) {
    object->uses--;
    dispose_if_unused(object);
}

const char *object_label(const struct object *object) {
    static _Thread_local char label[160];
    int length = snprintf(label, sizeof label, "%s ", object->type->kind);
    if (object->type->describe) {
        object->type->describe(object, label + length, sizeof label - length);
    } else {
        snprintf(label + length, sizeof label - length, "%p", (const void *)object);
    }
    return label;
}

int objects_list_leaks(char *text, size_t capacity) {
    SCOPED_TEXT(lines);
    int count = 0;
    for (struct object *object = live.next; object != &live; object = object->next) {
        if (object->implicit || object->kept) continue;
        text_format(&lines, "%s\n", object_label(object));
        count++;
    }
    text_export(&lines, text, capacity);
    return count;
}
