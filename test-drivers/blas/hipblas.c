/* The part of hipBLAS 2 or 3 that the blas module calls, over the HIP test driver, with the habits of
   the rocBLAS beneath it. It shows that a client keeps their rules, and nothing about rocBLAS. */
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <hipblas/hipblas.h>
#include <pthread.h>
#include <rocblas/rocblas.h>
#include <stdbool.h>
#include <stdlib.h>

#include "blas/product.h"

#define HANDLE _rocblas_handle
#define OPAQUE hipblasHandle_t
#define RESULT hipblasStatus_t
#define OPERATION hipblasOperation_t
#define DATA_TYPE hipDataType
#define HALF_TYPE HIP_R_16F
#define STRIDE hipblasStride
#define STATUS(name) HIPBLAS_STATUS_##name
#define CONSTANT(name) HIPBLAS_##name
#define NAME(name) hipblas##name
#define OLD_NAME NAME
#if HIPBLAS_MAJOR == 2
#define EX_NAME(name) hipblas##name##_v2
#else
#define EX_NAME NAME
#endif

struct _rocblas_handle {
    int device;
    hipModule_t module;
    hipFunction_t kernel;
    hipStream_t stream;
    void *own_memory, *workspace;
    bool device_pointers;
};

static bool is_current(struct _rocblas_handle *handle) {
    int device;
    return !hipGetDevice(&device) && device == handle->device;
}

static bool keeps_float_sums(hipblasHandle_t handle) {
    return handle != NULL;
}

static int launch(struct _rocblas_handle *handle, struct product *product) {
    void *arguments[] = {product};
    return hipModuleLaunchKernel(handle->kernel, 1, 1, 1, 1, 1, 1, 0, handle->stream, arguments, NULL);
}

#include "blas/routines.h"

/* For each of the test driver's two cards. */
static char *images[2];

static void compile(void) {
    const char *targets[] = {"--offload-arch=gfx90a", "--offload-arch=gfx942"};
    for (int i = 0; i < 2; i++) {
        hiprtcProgram program;
        size_t size;
        if (hiprtcCreateProgram(&program, product_source, "product.hip", 0, NULL, NULL)) return;
        if (!hiprtcCompileProgram(program, 1, &targets[i]) && !hiprtcGetCodeSize(program, &size)) {
            hiprtcGetCode(program, images[i] = malloc(size));
        }
        hiprtcDestroyProgram(&program);
    }
}

hipblasStatus_t hipblasCreate(hipblasHandle_t *result) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile);
    struct _rocblas_handle made = {0};
    if (hipGetDevice(&made.device) || !images[made.device]) return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (hipMalloc(&made.own_memory, 256)) return HIPBLAS_STATUS_ALLOC_FAILED;
    if (hipModuleLoadData(&made.module, images[made.device]) ||
        hipModuleGetFunction(&made.kernel, made.module, "multiply")) {
        return HIPBLAS_STATUS_INTERNAL_ERROR;
    }
    *(struct _rocblas_handle *)(*result = malloc(sizeof made)) = made;
    return HIPBLAS_STATUS_SUCCESS;
}

/* It does not wait, so the driver sees a handle that goes before its work is done. */
hipblasStatus_t hipblasDestroy(hipblasHandle_t opaque) {
    struct _rocblas_handle *handle = opaque;
    if (handle->own_memory && hipFree(handle->own_memory)) abort();
    if (hipModuleUnload(handle->module)) return HIPBLAS_STATUS_INTERNAL_ERROR;
    free(handle);
    return HIPBLAS_STATUS_SUCCESS;
}

/* rocBLAS looks at both streams, so the old one must still exist. */
hipblasStatus_t hipblasSetStream(hipblasHandle_t opaque, hipStream_t stream) {
    struct _rocblas_handle *handle = opaque;
    hipStreamCaptureStatus status = hipStreamCaptureStatusNone, old = hipStreamCaptureStatusNone;
    if (stream == handle->stream) return HIPBLAS_STATUS_SUCCESS;
    REFUSE_UNLESS(!stream || !hipStreamIsCapturing(stream, &status));
    REFUSE_UNLESS(!handle->stream || !hipStreamIsCapturing(handle->stream, &old));
    REFUSE_UNLESS(!stream || status || old || hipStreamQuery(stream) != hipErrorInvalidHandle);
    handle->stream = stream;
    return HIPBLAS_STATUS_SUCCESS;
}

/* The first call frees the handle's own memory, which waits for the device. */
static bool set_workspace(struct _rocblas_handle *handle, void *workspace, size_t size) {
    if (handle->own_memory && hipFree(handle->own_memory)) return false;
    handle->own_memory = NULL;
    handle->workspace = size ? workspace : NULL;
    return true;
}

#if HIPBLAS_MAJOR == 2
rocblas_status rocblas_set_workspace(rocblas_handle handle, void *workspace, size_t size) {
    return set_workspace(handle, workspace, size) ? rocblas_status_success : rocblas_status_internal_error;
}

/* These names exist too, and take other constants than the binding's. */
hipblasStatus_t old_gemm(void) __asm__("hipblasGemmEx");
hipblasStatus_t old_batched_gemm(void) __asm__("hipblasGemmStridedBatchedEx");
hipblasStatus_t old_gemm(void) {
    return HIPBLAS_STATUS_INVALID_ENUM;
}
hipblasStatus_t old_batched_gemm(void) {
    return HIPBLAS_STATUS_INVALID_ENUM;
}
#else
hipblasStatus_t hipblasSetWorkspace(hipblasHandle_t handle, void *workspace, size_t size) {
    return set_workspace(handle, workspace, size) ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INTERNAL_ERROR;
}
#endif
