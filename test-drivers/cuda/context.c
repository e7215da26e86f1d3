#include "context.h"

#include "core/memory.h"
#include "core/vendor.h"
#include "streams/capture.h"

/* Far more than any client nests; reaching it means that pops are missing. */
enum { MAX_DEPTH = 64 };

static struct context *primaries[DEVICE_COUNT];
static _Thread_local struct context *stack[MAX_DEPTH];
static _Thread_local int depth;

struct context *context_top(void) { return depth ? stack[depth - 1] : NULL; }

int vendor_context_depth(void) { return depth; }

static CUresult require_active(const struct context *context) {
    if (context->active) return CUDA_SUCCESS;
    return violation(CUDA_ERROR_CONTEXT_IS_DESTROYED, "context %p was %s", (void *)context,
                     context->primary ? "released" : "destroyed");
}

int context_current(struct context **context) {
    *context = context_top();
    if (!*context) return violation(CUDA_ERROR_INVALID_CONTEXT, "no context is current");
    return require_active(*context);
}

CUresult context_require(CUcontext handle, struct context **context) {
    *context = object_require(&context_type, handle);
    return *context ? require_active(*context) : CUDA_ERROR_INVALID_CONTEXT;
}

int context_must_own(const struct object *object) {
    struct context *current;
    TRY(context_current(&current));
    if (!object->owner || object->owner == &current->domain) return CUDA_SUCCESS;
    return violation(CUDA_ERROR_INVALID_CONTEXT, "%s belongs to context %p, but %p is current",
                     object_label(object), (void *)context_of(object->owner), (void *)current);
}

/* Work that can finish does; work behind a gate is dropped, so that this never blocks on a test. */
static void tear_down(struct context *context) {
    context->active = false;
    streams_advance(context);
    domain_poison(&context->domain, CUDA_ERROR_CONTEXT_IS_DESTROYED);
    streams_await(context);
    objects_retire_owned_by(&context->domain);
    context->streams = NULL;
    context->domain.sticky_status = CUDA_SUCCESS;
    lock_announce_change();
}

static CUresult push(struct context *context) {
    if (depth == MAX_DEPTH) {
        return violation(CUDA_ERROR_OUT_OF_MEMORY, "%d contexts are pushed and not popped", depth);
    }
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *handle, CUdevice device) {
    ENTER();
    REQUIRE(handle);
    TRY(device_require(device));
    if (!primaries[device]) primaries[device] = context_create(device);
    struct context *context = primaries[device];
    /* The last release gives up its count only when it has finished tearing down. */
    while (context->retains && !context->active) lock_await_change();
    context->primary = context->active = context->object.implicit = true;
    context->retains++;
    *handle = (CUcontext)context;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    ENTER();
    TRY(device_require(device));
    struct context *context = primaries[device];
    if (!context || !context->active) {
        return violation(CUDA_ERROR_INVALID_CONTEXT, "the primary context is not retained");
    }
    if (context->retains == 1) tear_down(context);
    context->retains--;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
    ENTER();
    TRY(device_require(device));
    return violation(CUDA_ERROR_NOT_PERMITTED, "a reset would hit every user of the context");
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
    ENTER();
    REQUIRE(flags && active);
    TRY(device_require(device));
    *flags = 0;
    *active = primaries[device] && primaries[device]->active;
    return CUDA_SUCCESS;
}

static CUresult create_and_push(CUcontext *handle, unsigned flags, CUdevice device) {
    REQUIRE(handle && !(flags & ~CU_CTX_FLAGS_MASK));
    TRY(device_require(device));
    TRY(push(NULL));
    struct context *context = stack[depth - 1] = context_create(device);
    context->flags = flags;
    context->active = true;
    *handle = (CUcontext)context;
    return CUDA_SUCCESS;
}

__typeof__(*(PFN_cuCtxCreate_v3020)0) cuCtxCreate_v2;
CUresult cuCtxCreate_v2(CUcontext *handle, unsigned flags, CUdevice device) {
    ENTER();
    return create_and_push(handle, flags, device);
}

#if POSED_VERSION >= 12050
CUresult cuCtxCreate(CUcontext *handle, CUctxCreateParams *params, unsigned flags, CUdevice device) {
    ENTER();
    if (params && (params->numExecAffinityParams || params->cigParams)) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    return create_and_push(handle, flags, device);
}
#endif

CUresult cuCtxDestroy(CUcontext handle) {
    ENTER();
    struct context *context;
    TRY(context_require(handle, &context));
    if (context->primary) {
        return violation(CUDA_ERROR_INVALID_CONTEXT, "a primary context can only be released");
    }
    tear_down(context);
    object_retire(&context->object);
    if (context_top() == context) depth--;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext handle) {
    ENTER();
    struct context *context;
    TRY(context_require(handle, &context));
    return push(context);
}

CUresult cuCtxPopCurrent(CUcontext *handle) {
    ENTER();
    if (!depth) return violation(CUDA_ERROR_INVALID_CONTEXT, "the context stack is empty");
    if (handle) *handle = (CUcontext)context_top();
    depth--;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext handle) {
    ENTER();
    struct context *context = NULL;
    if (handle) TRY(context_require(handle, &context));
    if (depth) depth--;
    return context ? push(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *handle) {
    ENTER();
    REQUIRE(handle);
    *handle = (CUcontext)context_top();
    return CUDA_SUCCESS;
}

static CUresult given_or_current(CUcontext handle, struct context **context) {
    if (handle) return context_require(handle, context);
    return context_current(context);
}

static CUresult get_device(CUdevice *device, CUcontext handle) {
    REQUIRE(device);
    struct context *context;
    TRY(given_or_current(handle, &context));
    *device = context->domain.device;
    return CUDA_SUCCESS;
}

static CUresult synchronize(CUcontext handle) {
    struct context *context;
    TRY(given_or_current(handle, &context));
    TRY(capture_forbid_in_context(context));
    TRY(capture_check_unsafe_call());
    streams_await(context);
    return context->domain.sticky_status;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    ENTER();
    return get_device(device, NULL);
}

CUresult cuCtxSynchronize(void) {
    ENTER();
    return synchronize(NULL);
}

CUresult cuCtxGetFlags(unsigned *flags) {
    ENTER();
    REQUIRE(flags);
    struct context *context;
    TRY(context_current(&context));
    *flags = context->flags;
    return CUDA_SUCCESS;
}

#if POSED_VERSION >= 12000
CUresult cuCtxGetId(CUcontext handle, unsigned long long *id) {
    ENTER();
    REQUIRE(id);
    struct context *context;
    TRY(given_or_current(handle, &context));
    *id = (uintptr_t)context;
    return CUDA_SUCCESS;
}
#endif

#if POSED_VERSION >= 13000
CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext handle) {
    ENTER();
    return get_device(device, handle);
}

CUresult cuCtxSynchronize_v2(CUcontext handle) {
    ENTER();
    return synchronize(handle);
}
#endif
