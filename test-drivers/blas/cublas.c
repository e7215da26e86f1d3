/* The part of cuBLAS that the blas module calls, over the CUDA test driver. NVIDIA's header checks
   the prototypes. It shows that a client keeps the manual's rules, and nothing about cuBLAS. */
#define CUBLASAPI
#include <cublas_api.h>
#include <cuda.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "blas/product.h"

#define HANDLE cublasContext
#define OPAQUE cublasHandle_t
#define RESULT cublasStatus_t
#define OPERATION cublasOperation_t
#define DATA_TYPE cudaDataType
#define HALF_TYPE CUDA_R_16F
#define STRIDE long long
#define STATUS(name) CUBLAS_STATUS_##name
#define CONSTANT(name) CUBLAS_##name
#define NAME(name) cublas##name
#define OLD_NAME(name) cublas##name##_v2
#define EX_NAME NAME

struct cublasContext {
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    CUstream stream;
    void *workspace;
    bool device_pointers;
    unsigned math_mode;
};

static char *image;

static void compile(void) {
    nvrtcProgram program;
    size_t size;
    if (nvrtcCreateProgram(&program, product_source, "product.cu", 0, NULL, NULL)) return;
    if (!nvrtcCompileProgram(program, 1, (const char *[]){"-arch=sm_90"}) &&
        !nvrtcGetCUBINSize(program, &size)) {
        nvrtcGetCUBIN(program, image = malloc(size));
    }
    nvrtcDestroyProgram(&program);
}

static bool is_current(cublasHandle_t handle) {
    CUcontext context = NULL;
    return !cuCtxGetCurrent(&context) && context == handle->context;
}

static bool keeps_float_sums(cublasHandle_t handle) {
    return handle->math_mode & CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
}

static int launch(cublasHandle_t handle, struct product *product) {
    void *arguments[] = {product};
    return cuLaunchKernel(handle->kernel, 1, 1, 1, 1, 1, 1, 0, handle->stream, arguments, NULL);
}

#include "blas/routines.h"

cublasStatus_t cublasCreate_v2(cublasHandle_t *result) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile);
    struct cublasContext made = {0};
    if (cuCtxGetCurrent(&made.context) || !made.context) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!image || cuModuleLoadData(&made.module, image)) return CUBLAS_STATUS_ALLOC_FAILED;
    if (cuModuleGetFunction(&made.kernel, made.module, "multiply")) return CUBLAS_STATUS_INTERNAL_ERROR;
    *(*result = malloc(sizeof made)) = made;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
    if (!is_current(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (cuCtxSynchronize() || cuModuleUnload(handle->module)) return CUBLAS_STATUS_INTERNAL_ERROR;
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
    handle->stream = stream;
    handle->workspace = NULL; /* as cuBLAS documents, even for the same stream */
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size) {
    REFUSE_UNLESS((uintptr_t)workspace % 256 == 0);
    handle->workspace = size >= 16 << 10 ? workspace : NULL;
    return CUBLAS_STATUS_SUCCESS;
}

/* TF32 is refused, since no client here may ask for it. */
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    REFUSE_UNLESS((mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) == CUBLAS_DEFAULT_MATH);
    handle->math_mode = mode;
    return CUBLAS_STATUS_SUCCESS;
}
