/* The objects that the client holds references to. */
#pragma once
#include "calls.h"

enum kind { CONTEXT, QUEUE, MEMORY, EVENT, PROGRAM, KERNEL };
enum { MAX_ARGUMENTS = 64 };

struct object {
    enum kind kind;
    void *handle;
    int references;
    struct object *next;

    /* A queue. */
    cl_context context;
    bool has_worked; /* on anything but maps and unmaps */
    cl_event gate;

    /* A buffer. */
    cl_mem parent;
    size_t mapped_size;
    char *host; /* of CL_MEM_USE_HOST_PTR, which the real driver is not told about */
    void *mapping;

    /* A kernel: the arguments that are buffers. */
    cl_mem arguments[MAX_ARGUMENTS];
};

/* Records a new object and returns it, or NULL for a NULL handle. */
struct object *object_add(enum kind kind, void *handle);

/* Returns NULL unless the client holds such an object. */
struct object *object_find(enum kind kind, const void *handle);

/* Logs a violation unless it does. */
cl_int object_require(enum kind kind, const void *handle);

/* Does the same, and counts a retain (1) or a release (-1). */
cl_int object_count(enum kind kind, const void *handle, int change);

/* Records the event that a command gave out, if it succeeded and was asked for one. */
cl_int command_queued(cl_int status, const cl_event *event);

int gamboa_test_leaks(char *text, size_t capacity);
