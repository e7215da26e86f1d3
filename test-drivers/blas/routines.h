/* The routines that cuBLAS and hipBLAS share, in the column-major terms of their manuals. The file
   that includes this defines the handle, the macros in capitals, and launch. */
#pragma once
#include <stdatomic.h>

static void *_Atomic last_workspace;

#define REFUSE_UNLESS(condition) do { if (!(condition)) return STATUS(INVALID_VALUE); } while (0)

static bool is_operation(OPERATION operation) {
    return operation == CONSTANT(OP_N) || operation == CONSTANT(OP_T);
}

/* A matrix as an operation presents it, with `rows` rows and `columns` columns. */
static bool matrix(struct operand *to, OPERATION operation, int rows, int columns, const void *data,
                   int pitch, long long stride) {
    bool plain = operation == CONSTANT(OP_N);
    *to = (struct operand){data, plain ? 1 : pitch, plain ? pitch : 1, stride};
    return is_operation(operation) && rows >= 0 && columns >= 0 && pitch >= 1 &&
           pitch >= (plain ? rows : columns) && (data || !rows || !columns);
}

static struct operand vector(const void *data, int increment) {
    return (struct operand){data, increment, increment, 0};
}

static double factor(enum element element, const void *pointer) {
    return element == DOUBLE ? *(const double *)pointer : *(const float *)pointer;
}

static RESULT submit(struct HANDLE *handle, struct product product) {
    if (!is_current(handle)) return STATUS(NOT_INITIALIZED);
    /* The real ones fall back on memory that a graph or another stream may be using. */
    if (!handle->workspace) return STATUS(ALLOC_FAILED);
    product.workspace = handle->workspace;
    atomic_store(&last_workspace, handle->workspace);
    return launch(handle, &product) ? STATUS(EXECUTION_FAILED) : STATUS(SUCCESS);
}

static RESULT gemm(struct HANDLE *handle, enum element element, OPERATION transa, OPERATION transb,
                   int m, int n, int k, const void *alpha, const void *a, int lda, long long stride_a,
                   const void *b, int ldb, long long stride_b, const void *beta, void *c, int ldc,
                   long long stride_c, int count) {
    REFUSE_UNLESS(!handle->device_pointers && count >= 0);
    struct product p = {.element = element, .m = m, .n = n, .k = k, .count = count,
                        .alpha = factor(element, alpha), .beta = factor(element, beta)};
    REFUSE_UNLESS(matrix(&p.a, transa, m, k, a, lda, stride_a));
    REFUSE_UNLESS(matrix(&p.b, transb, k, n, b, ldb, stride_b));
    REFUSE_UNLESS(matrix(&p.c, CONSTANT(OP_N), m, n, c, ldc, stride_c));
    return submit(handle, p);
}

static RESULT gemv(struct HANDLE *handle, enum element element, OPERATION operation, int m, int n,
                   const void *alpha, const void *a, int lda, const void *x, int incx,
                   const void *beta, void *y, int incy) {
    REFUSE_UNLESS(!handle->device_pointers && incx > 0 && incy > 0);
    bool plain = operation == CONSTANT(OP_N);
    struct product p = {.element = element, .m = plain ? m : n, .n = 1, .k = plain ? n : m, .count = 1,
                        .alpha = factor(element, alpha), .beta = factor(element, beta),
                        .b = vector(x, incx), .c = vector(y, incy)};
    REFUSE_UNLESS(matrix(&p.a, operation, p.m, p.k, a, lda, 0));
    /* As in the reference BLAS, an empty matrix leaves y unscaled. */
    return m && n ? submit(handle, p) : STATUS(SUCCESS);
}

static RESULT update(struct HANDLE *handle, enum element element, int n, const void *alpha,
                     const void *x, int incx, double beta, void *y, int incy) {
    REFUSE_UNLESS(!handle->device_pointers && n >= 0 && incx > 0 && incy > 0 && x && y);
    return submit(handle, (struct product){.element = element, .m = n, .n = 1, .k = 1, .count = 1,
                                           .alpha = factor(element, alpha), .beta = beta,
                                           .a = vector(x, incx), .c = vector(y, incy)});
}

static RESULT dot(struct HANDLE *handle, enum element element, int n, const void *x, int incx,
                  const void *y, int incy, void *result) {
    /* The real ones would wait, and write to the host. */
    REFUSE_UNLESS(handle->device_pointers && n >= 0 && incx > 0 && incy > 0 && x && y);
    return submit(handle, (struct product){.element = element, .m = 1, .n = 1, .k = n, .count = 1,
                                           .alpha = 1, .a = vector(x, incx), .b = vector(y, incy),
                                           .c = vector(result, 1)});
}

#define DEFINE_ROUTINES(LETTER, T)                                                                 \
    RESULT OLD_NAME(LETTER##gemm)(OPAQUE h, OPERATION ta, OPERATION tb, int m, int n, int k,       \
                                  const T *alpha, const T *a, int lda, const T *b, int ldb,        \
                                  const T *beta, T *c, int ldc) {                                  \
        return gemm(h, sizeof(T), ta, tb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1); \
    }                                                                                              \
    RESULT NAME(LETTER##gemmStridedBatched)(OPAQUE h, OPERATION ta, OPERATION tb, int m, int n,    \
                                            int k, const T *alpha, const T *a, int lda, long long sa, \
                                            const T *b, int ldb, long long sb, const T *beta, T *c, \
                                            int ldc, long long sc, int count) {                    \
        return gemm(h, sizeof(T), ta, tb, m, n, k, alpha, a, lda, sa, b, ldb, sb, beta, c, ldc, sc, \
                    count);                                                                        \
    }                                                                                              \
    RESULT OLD_NAME(LETTER##gemv)(OPAQUE h, OPERATION t, int m, int n, const T *alpha, const T *a, \
                                  int lda, const T *x, int incx, const T *beta, T *y, int incy) {  \
        return gemv(h, sizeof(T), t, m, n, alpha, a, lda, x, incx, beta, y, incy);                 \
    }                                                                                              \
    RESULT OLD_NAME(LETTER##axpy)(OPAQUE h, int n, const T *alpha, const T *x, int incx, T *y,     \
                                  int incy) {                                                      \
        return update(h, sizeof(T), n, alpha, x, incx, 1, y, incy);                                \
    }                                                                                              \
    RESULT OLD_NAME(LETTER##scal)(OPAQUE h, int n, const T *alpha, T *x, int incx) {               \
        return update(h, sizeof(T), n, alpha, x, incx, 0, x, incx);                                \
    }                                                                                              \
    RESULT OLD_NAME(LETTER##dot)(OPAQUE h, int n, const T *x, int incx, const T *y, int incy,      \
                                 T *result) {                                                      \
        return dot(h, sizeof(T), n, x, incx, y, incy, result);                                     \
    }

DEFINE_ROUTINES(S, float)
DEFINE_ROUTINES(D, double)

RESULT EX_NAME(GemmStridedBatchedEx)(OPAQUE h, OPERATION ta, OPERATION tb, int m, int n, int k,
                                     const void *alpha, const void *a, DATA_TYPE type_a, int lda,
                                     STRIDE sa, const void *b, DATA_TYPE type_b, int ldb, STRIDE sb,
                                     const void *beta, void *c, DATA_TYPE type_c, int ldc, STRIDE sc,
                                     int count, NAME(ComputeType_t) compute, NAME(GemmAlgo_t) algorithm) {
    REFUSE_UNLESS(type_a == HALF_TYPE && type_b == HALF_TYPE && type_c == HALF_TYPE);
    REFUSE_UNLESS(compute == CONSTANT(COMPUTE_32F) && algorithm == CONSTANT(GEMM_DEFAULT));
    REFUSE_UNLESS(keeps_float_sums(h));
    return gemm(h, HALF, ta, tb, m, n, k, alpha, a, lda, sa, b, ldb, sb, beta, c, ldc, sc, count);
}

RESULT EX_NAME(GemmEx)(OPAQUE h, OPERATION ta, OPERATION tb, int m, int n, int k, const void *alpha,
                       const void *a, DATA_TYPE type_a, int lda, const void *b, DATA_TYPE type_b,
                       int ldb, const void *beta, void *c, DATA_TYPE type_c, int ldc,
                       NAME(ComputeType_t) compute, NAME(GemmAlgo_t) algorithm) {
    return EX_NAME(GemmStridedBatchedEx)(h, ta, tb, m, n, k, alpha, a, type_a, lda, 0, b, type_b, ldb,
                                         0, beta, c, type_c, ldc, 0, 1, compute, algorithm);
}

RESULT OLD_NAME(SetPointerMode)(OPAQUE h, NAME(PointerMode_t) mode) {
    REFUSE_UNLESS(mode == CONSTANT(POINTER_MODE_HOST) || mode == CONSTANT(POINTER_MODE_DEVICE));
    ((struct HANDLE *)h)->device_pointers = mode == CONSTANT(POINTER_MODE_DEVICE);
    return STATUS(SUCCESS);
}

/* The workspace of the latest routine, on any handle. */
void *gamboa_test_blas_workspace(void);
void *gamboa_test_blas_workspace(void) {
    return atomic_load(&last_workspace);
}
