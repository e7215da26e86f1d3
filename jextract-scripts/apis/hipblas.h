#define __HIP_PLATFORM_AMD__

/* These names take other enums from hipBLAS 3 on, and only that meaning is bound. */
#define hipblasGemmEx hipblasGemmEx_v1
#define hipblasGemmStridedBatchedEx hipblasGemmStridedBatchedEx_v1
#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>
#undef hipblasGemmEx
#undef hipblasGemmStridedBatchedEx

/* What hipBLAS 3 has in place of the _v2 functions and rocblas_set_workspace. */
hipblasStatus_t hipblasGemmEx(
    hipblasHandle_t handle, hipblasOperation_t transA, hipblasOperation_t transB, int m, int n, int k,
    const void *alpha, const void *A, hipDataType aType, int lda, const void *B, hipDataType bType,
    int ldb, const void *beta, void *C, hipDataType cType, int ldc, hipblasComputeType_t computeType,
    hipblasGemmAlgo_t algo);
hipblasStatus_t hipblasGemmStridedBatchedEx(
    hipblasHandle_t handle, hipblasOperation_t transA, hipblasOperation_t transB, int m, int n, int k,
    const void *alpha, const void *A, hipDataType aType, int lda, hipblasStride strideA, const void *B,
    hipDataType bType, int ldb, hipblasStride strideB, const void *beta, void *C, hipDataType cType,
    int ldc, hipblasStride strideC, int batchCount, hipblasComputeType_t computeType,
    hipblasGemmAlgo_t algo);
hipblasStatus_t hipblasSetWorkspace(hipblasHandle_t handle, void *workspace, size_t size);
