#include "context.h"

#include "core/memory.h"
#include "core/vendor.h"
#include "stream.h"

const struct object_type context_type = {.kind = "context"};
static struct context *newest;

int context_usable(struct context **context) {
    TRY(context_current(context));
    return (*context)->domain.sticky_status;
}

void contexts_drop_dead_work(void) {
    for (struct context *context = newest; context; context = context->older) {
        if (context->domain.sticky_status) streams_await(context);
    }
}

void vendor_recover(void) {
    contexts_drop_dead_work();
    for (struct context *context = newest; context; context = context->older) {
        context->domain.sticky_status = STATUS_OK;
    }
}

struct context *context_create(int device) {
    struct context *context = object_create(&context_type, sizeof *context, NULL);
    context->domain.device = device;
    context->domain.fault_status = context_fault_status;
    context->older = newest;
    return newest = context;
}

int device_require(int device) {
    if (device >= 0 && device < DEVICE_COUNT) return STATUS_OK;
    return violation(STATUS_INVALID_DEVICE, "there is no device %d", device);
}

unsigned long thread_number(void) {
    static unsigned long last;
    static _Thread_local unsigned long own;
    return own ? own : (own = ++last);
}
