/* C code that owns a CUDA stream, and calls out for one step between two kernels of its own.
 * It opens the driver by name, so it builds with no toolkit: cc -shared -fPIC stream_owner.c -ldl */
#include <dlfcn.h>
#include <stddef.h>

enum stream_kind { CREATED, STREAM_0_OF_OWN_CONTEXT, PER_THREAD };
typedef void step_function(void *stream, void *device_values, size_t bytes);

/* As in cuda.h, with a pointer for each handle and device address. */
int cuInit(unsigned flags);
int cuCtxCreate_v2(void **context, unsigned flags, int device);
int cuCtxDestroy_v2(void *context);
int cuCtxPushCurrent_v2(void *context);
int cuCtxPopCurrent_v2(void **context);
int cuDevicePrimaryCtxRetain(void **context, int device);
int cuDevicePrimaryCtxRelease_v2(int device);
int cuStreamCreate(void **stream, unsigned flags);
int cuStreamDestroy_v2(void *stream);
int cuStreamSynchronize(void *stream);
int cuModuleLoadData(void **module, const void *image);
int cuModuleGetFunction(void **function, void *module, const char *name);
int cuModuleUnload(void *module);
int cuMemAlloc_v2(void **address, size_t bytes);
int cuMemFree_v2(void *address);
int cuMemcpyHtoDAsync_v2(void *target, const void *source, size_t bytes, void *stream);
int cuMemcpyDtoHAsync_v2(void *target, void *source, size_t bytes, void *stream);
int cuLaunchKernel(void *function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   unsigned shared_bytes, void *stream, void **arguments, void **extra);

#define CALL(name, ...)                                                      \
    do {                                                                     \
        int status = ((__typeof__(&name))dlsym(driver, #name))(__VA_ARGS__); \
        if (status) return status;                                           \
    } while (0)

static void *driver, *context, *stream, *module, *add_one;
static enum stream_kind kind;
static int device;

/* Leaves its context current, as most CUDA programs do. */
int owner_open(const char *libcuda, int ordinal, enum stream_kind wanted, const void *kernels) {
    if (!(driver = dlopen(libcuda, RTLD_LAZY))) return -1;
    kind = wanted;
    device = ordinal;
    CALL(cuInit, 0);
    if (kind == STREAM_0_OF_OWN_CONTEXT) {
        CALL(cuCtxCreate_v2, &context, 0, device);
    } else {
        CALL(cuDevicePrimaryCtxRetain, &context, device);
        CALL(cuCtxPushCurrent_v2, context);
    }
    stream = kind == PER_THREAD ? (void *)2 : NULL;
    if (kind == CREATED) CALL(cuStreamCreate, &stream, 1);
    CALL(cuModuleLoadData, &module, kernels);
    CALL(cuModuleGetFunction, &add_one, module, "add_one");
    return 0;
}

void *owner_stream(void) { return stream; }

/* Nothing waits between the upload and the download. */
int owner_run(float *values, int count, step_function *step) {
    size_t bytes = count * sizeof *values;
    void *on_device, *arguments[] = {&on_device};
    CALL(cuMemAlloc_v2, &on_device, bytes);
    CALL(cuMemcpyHtoDAsync_v2, on_device, values, bytes, stream);
    CALL(cuLaunchKernel, add_one, count, 1, 1, 1, 1, 1, 0, stream, arguments, NULL);
    step(stream, on_device, bytes);
    CALL(cuLaunchKernel, add_one, count, 1, 1, 1, 1, 1, 0, stream, arguments, NULL);
    CALL(cuMemcpyDtoHAsync_v2, values, on_device, bytes, stream);
    CALL(cuStreamSynchronize, stream);
    CALL(cuMemFree_v2, on_device);
    return 0;
}

int owner_close(void) {
    CALL(cuModuleUnload, module);
    if (kind == CREATED) CALL(cuStreamDestroy_v2, stream);
    if (kind == STREAM_0_OF_OWN_CONTEXT) {
        CALL(cuCtxDestroy_v2, context);
    } else {
        CALL(cuCtxPopCurrent_v2, &context);
        CALL(cuDevicePrimaryCtxRelease_v2, device);
    }
    return 0;
}
