#include "allocation.h"

#include "capture.h"
#include "core/transfer.h"

int allocate(enum memory_kind kind, size_t size, struct allocation **allocation) {
    REQUIRE(size > 0);
    struct context *context;
    TRY(context_usable(&context));
    TRY(capture_check_unsafe_call());
    *allocation = memory_allocate(kind, size, context->domain.device, &context->domain);
    return *allocation ? STATUS_OK : STATUS_OUT_OF_MEMORY;
}

int find_to_free(uintptr_t address, unsigned kinds, struct allocation **found) {
    struct allocation *allocation = *found = memory_at(address);
    if (!allocation) {
        return violation(kinds == KIND(MEMORY_REGISTERED) ? STATUS_HOST_MEMORY_NOT_REGISTERED
                                                          : STATUS_INVALID_VALUE,
                         "%p is neither allocated nor registered", (void *)address);
    }
    const char *problem = memory_free_problem(allocation, address, kinds, false);
    if (!problem) return context_must_own(&allocation->object);
    return violation(STATUS_INVALID_VALUE, "%s %s", object_label(&allocation->object), problem);
}

int report_memory(size_t *available, size_t *total) {
    struct context *context;
    TRY(context_usable(&context));
    if (available) *available = memory_available(context->domain.device);
    if (total) *total = DEVICE_MEMORY_BYTES;
    return STATUS_OK;
}

/* A real driver would add memory nodes to the graph; this one has none. */
static int allocator_stream(void *handle, struct stream **stream) {
    TRY(stream_usable(handle, stream));
    TRY(capture_forbid(*stream, "stream-ordered allocation, which the test driver cannot capture,"));
    return capture_check_unsafe_call();
}

int allocate_in_order(size_t size, void *handle, struct allocation **allocation) {
    struct stream *stream;
    TRY(allocator_stream(handle, &stream));
    *allocation = memory_allocate(MEMORY_DEVICE, size, stream->context->domain.device, NULL);
    if (!*allocation) return STATUS_OUT_OF_MEMORY;
    stream_submit(stream, ordered_allocation_create(*allocation));
    return STATUS_OK;
}

int free_in_order(uintptr_t address, void *handle) {
    struct stream *stream;
    struct allocation *allocation;
    TRY(allocator_stream(handle, &stream));
    TRY(find_to_free(address, KIND(MEMORY_DEVICE), &allocation));
    stream_submit(stream, ordered_free_create(allocation));
    return STATUS_OK;
}
