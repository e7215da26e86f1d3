/* Buffers. One over host memory gets a copy of its own, as on a discrete card, so that only a map
   shows the host what the device wrote, and only an unmap shows the device what the host wrote. */
#include "objects.h"

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error) {
    TRY_CREATE(call_begin(__func__));
    TRY_CREATE(object_require(CONTEXT, context));
    bool shadowed = flags & CL_MEM_USE_HOST_PTR;
    if (shadowed) flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    cl_mem memory = REAL(clCreateBuffer)(context, flags, size, host, error);
    if (memory) {
        struct object *buffer = object_add(MEMORY, memory);
        buffer->host = shadowed ? host : NULL;
        buffer->unpinnable = shadowed && (flags & CL_MEM_READ_ONLY) && posing_as_gpu();
    }
    return memory;
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
                         cl_int *error) {
    TRY_CREATE(call_begin(__func__));
    TRY_CREATE(object_require(MEMORY, parent));
    cl_mem memory = REAL(clCreateSubBuffer)(parent, flags, type, region, error);
    if (memory) object_add(MEMORY, memory)->parent = parent;
    return memory;
}

cl_int clRetainMemObject(cl_mem memory) {
    ENTER();
    TRY(object_count(MEMORY, memory, 1));
    return REAL(clRetainMemObject)(memory);
}

cl_int clReleaseMemObject(cl_mem memory) {
    ENTER();
    const struct object *buffer = object_find(MEMORY, memory);
    if (buffer && buffer->references == 1 && buffer->mapping) violation(0, "the buffer is still mapped");
    TRY(object_count(MEMORY, memory, -1));
    return REAL(clReleaseMemObject)(memory);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, cl_map_flags flags, size_t offset,
                         size_t size, cl_uint waits, const cl_event *wait_list, cl_event *event, cl_int *error) {
    TRY_CREATE(call_begin(__func__));
    TRY_CREATE(object_require(QUEUE, queue));
    TRY_CREATE(object_require(MEMORY, memory));
    struct object *buffer = object_find(MEMORY, memory);
    if (buffer->mapping) TRY_CREATE(violation(CL_INVALID_OPERATION, "the buffer is mapped already"));
    late_write_issue(queue);
    cl_int status;
    void *mapping;
    if (buffer->host) {
        mapping = buffer->host + offset;
        status = REAL(clEnqueueReadBuffer)(queue, memory, blocking, offset, size, mapping, waits, wait_list, event);
    } else {
        mapping = REAL(clEnqueueMapBuffer)(queue, memory, blocking, flags, offset, size, waits, wait_list, event,
                                           &status);
    }
    TRY_CREATE(command_queued(status, event));
    if (error) *error = CL_SUCCESS;
    buffer->mapped_size = size;
    return buffer->mapping = mapping;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *mapping, cl_uint waits,
                               const cl_event *wait_list, cl_event *event) {
    ENTER();
    TRY(object_require(QUEUE, queue));
    TRY(object_require(MEMORY, memory));
    struct object *buffer = object_find(MEMORY, memory);
    if (!mapping || mapping != buffer->mapping) return violation(CL_INVALID_VALUE, "the buffer is not mapped there");
    buffer->mapping = NULL;
    late_write_issue(queue);
    cl_int status = buffer->host ? REAL(clEnqueueWriteBuffer)(queue, memory, CL_FALSE, (char *)mapping - buffer->host,
                                                              buffer->mapped_size, mapping, waits, wait_list, event)
                                 : REAL(clEnqueueUnmapMemObject)(queue, memory, mapping, waits, wait_list, event);
    return command_queued(status, event);
}
