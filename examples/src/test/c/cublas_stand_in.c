/* The four cuBLAS calls that the examples make, over the test driver, on which the real library
 * cannot start. NVIDIA's header checks the prototypes. It shows that the arguments, the context and
 * the stream are right, and nothing about cuBLAS. */
#include <cublas_api.h>
#include <cuda.h>
#include <stdlib.h>

struct cublasContext {
    CUcontext context;
    CUstream stream;
};

static CUcontext current_context(void) {
    CUcontext context = NULL;
    cuCtxGetCurrent(&context);
    return context;
}

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle) {
    if (!current_context()) return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = calloc(1, sizeof **handle);
    (*handle)->context = current_context();
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
    if (current_context() != handle->context) return CUBLAS_STATUS_NOT_INITIALIZED;
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
    handle->stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSgemm_v2(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                              int m, int n, int k, const float *alpha, const float *A, int lda,
                              const float *B, int ldb, const float *beta, float *C, int ldc) {
    if (current_context() != handle->context) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (lda < m || ldb < k || ldc < m) return CUBLAS_STATUS_INVALID_VALUE;
    if (transa != CUBLAS_OP_N || transb != CUBLAS_OP_N || *beta != 0 || ldc != m)
        return CUBLAS_STATUS_NOT_SUPPORTED;

    float a[k][lda], b[n][ldb], c[n][ldc];
    if (cuMemcpyDtoHAsync(a, (CUdeviceptr)A, sizeof a, handle->stream) ||
        cuMemcpyDtoHAsync(b, (CUdeviceptr)B, sizeof b, handle->stream) ||
        cuStreamSynchronize(handle->stream))
        return CUBLAS_STATUS_EXECUTION_FAILED;
    for (int column = 0; column < n; column++) {
        for (int row = 0; row < m; row++) {
            float sum = 0;
            for (int i = 0; i < k; i++) sum += a[i][row] * b[column][i];
            c[column][row] = *alpha * sum;
        }
    }
    return cuMemcpyHtoDAsync((CUdeviceptr)C, c, sizeof c, handle->stream)
               ? CUBLAS_STATUS_EXECUTION_FAILED
               : CUBLAS_STATUS_SUCCESS;
}
