/* The thread's device, and the contexts that are only another name for devices. */
#include "core/vendor.h"
#include "entry.h"
#include "streams/capture.h"

static struct context *contexts[DEVICE_COUNT];
static _Thread_local int current;

struct context *context_of_device(int device) {
    if (!contexts[device]) {
        contexts[device] = context_create(device);
        contexts[device]->object.implicit = true;
    }
    return contexts[device];
}

struct context *context_of_thread(void) { return context_of_device(current); }

int context_current(struct context **context) {
    *context = context_of_thread();
    return hipSuccess;
}

/* Streams, events and memory carry their device, and work from a thread on any other. */
int context_must_own(const struct object *object) {
    (void)object;
    return hipSuccess;
}

int device_must_be_current(const struct object *object) {
    if (object->owner->device == current) return hipSuccess;
    return violation(hipErrorInvalidDevice, "%s is on device %d, but device %d is current",
                     object_label(object), object->owner->device, current);
}

/* As with CUDA's stack, 0 is what a new thread has. */
int vendor_context_depth(void) { return current; }

hipError_t hipSetDevice(int device) {
    ENTER();
    TRY(device_require(device));
    current = device;
    return hipSuccess;
}

static int get_device(int *device) {
    REQUIRE(device);
    *device = current;
    return hipSuccess;
}

hipError_t hipGetDevice(int *device) {
    ENTER();
    return get_device(device);
}

hipError_t hipCtxGetDevice(hipDevice_t *device) {
    ENTER();
    return get_device(device);
}

hipError_t hipCtxGetCurrent(hipCtx_t *context) {
    ENTER();
    REQUIRE(context);
    *context = (hipCtx_t)context_of_thread();
    return hipSuccess;
}

hipError_t hipCtxSetCurrent(hipCtx_t handle) {
    ENTER();
    struct context *context = object_require(&context_type, handle);
    if (!context) RETURN(hipErrorInvalidContext);
    current = context->domain.device;
    return hipSuccess;
}

/* Neither this nor the release counts anything. */
hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *context, hipDevice_t device) {
    ENTER();
    REQUIRE(context);
    TRY(device_require(device));
    *context = (hipCtx_t)context_of_device(device);
    return hipSuccess;
}

hipError_t hipDevicePrimaryCtxRelease(hipDevice_t device) {
    ENTER();
    RETURN(device_require(device));
}

hipError_t hipDeviceReset(void) {
    ENTER();
    RETURN(violation(hipErrorNotSupported, "a reset would hit every user of the device"));
}

hipError_t hipDeviceSynchronize(void) {
    ENTER();
    struct context *context = context_of_thread();
    TRY(capture_forbid_in_context(context));
    TRY(capture_check_unsafe_call());
    streams_await(context);
    RETURN(context->domain.sticky_status);
}
