/* A small blocking write lands only when its queue is next used or waited for. The specification
   promises no more than that the source is free again, and Intel's CPU runtime gives no more. */
#include <pthread.h>

#include "objects.h"

enum { MOST_BYTES = 256 };

struct late_write {
    cl_mem memory;
    size_t offset, size;
    char bytes[MOST_BYTES];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

bool late_write_defer(cl_command_queue queue, cl_mem memory, size_t offset, size_t size, const void *host) {
    if (size > MOST_BYTES) return false;
    struct late_write *write = malloc(sizeof *write);
    if (!write) abort();
    *write = (struct late_write){.memory = memory, .offset = offset, .size = size};
    memcpy(write->bytes, host, size);
    REAL(clRetainMemObject)(memory);
    pthread_mutex_lock(&lock);
    object_find(QUEUE, queue)->late_write = write;
    pthread_mutex_unlock(&lock);
    return true;
}

static void CL_CALLBACK landed(cl_event event, cl_int status, void *write) {
    (void)event, (void)status;
    free(write);
}

void late_write_issue(cl_command_queue queue) {
    pthread_mutex_lock(&lock);
    struct object *record = object_find(QUEUE, queue);
    struct late_write *write = record ? record->late_write : NULL;
    if (write) {
        record->late_write = NULL;
        cl_mem memory = write->memory;
        cl_event event;
        if (REAL(clEnqueueWriteBuffer)(queue, memory, CL_FALSE, write->offset, write->size, write->bytes, 0, NULL,
                                       &event)) {
            abort();
        }
        REAL(clSetEventCallback)(event, CL_COMPLETE, landed, write);
        REAL(clReleaseEvent)(event);
        REAL(clReleaseMemObject)(memory);
    }
    pthread_mutex_unlock(&lock);
}
