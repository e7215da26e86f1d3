/* Everything that a client can hold. Records are never freed, so a handle is never reused and a
   stale one can be told from a wild one. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum fault { FAULT_NONE, FAULT_ILLEGAL_ADDRESS, FAULT_MISALIGNED, FAULT_TRAP, FAULT_ASSERT };

/* What owns objects and fails as a whole: a context in CUDA, a device in HIP, a queue in HSA. */
struct domain {
    int device;
    int sticky_status;
    int (*fault_status)(enum fault fault); /* the sticky status that the vendor reports for it */
};

struct object;

struct object_type {
    const char *kind; /* first word of its line in the leak report */
    /* Optional: the rest of that line. Without it the line holds the handle. */
    void (*describe)(const struct object *object, char *text, size_t capacity);
    /* Optional: called when the client gives the object up. */
    void (*retire)(struct object *object);
    /* Optional: called once it is also free of queued work. */
    void (*dispose)(struct object *object);
};

/* The first member of each record, so that the handle is the record's address. */
struct object {
    const struct object_type *type;
    struct domain *owner; /* NULL if it outlives every domain */
    bool alive;
    bool implicit; /* made by the driver itself, hence no leak */
    bool kept;     /* a client has reason to keep it for the life of the process */
    int uses;      /* by queued or running work */
    struct object *previous, *next;
};

void *object_create(const struct object_type *type, size_t size, struct domain *owner);

/* The record behind a handle, alive or not; NULL if it never was one of this type. */
void *object_find(const struct object_type *type, const void *handle);

/* Like object_find, but for live objects only, and a miss is a violation. */
void *object_require(const struct object_type *type, const void *handle);

void object_retire(struct object *object);
void objects_retire_owned_by(const struct domain *owner);
void object_begin_use(struct object *object);
void object_end_use(struct object *object);

/* "kind details", valid until the thread's next call of this function. */
const char *object_label(const struct object *object);
int objects_list_leaks(char *text, size_t capacity);
