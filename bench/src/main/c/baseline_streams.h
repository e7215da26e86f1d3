/* The C baseline on the CUDA driver API, and on HIP under the names that baseline_hip.c gives it.
 * The including file lists in CONTEXTS the functions that choose a device, and uses them. It
 * also gives the BLAS library's constant for a matrix that is not transposed. */
#include <string.h>

#include "baseline.h"

enum { CU_STREAM_NON_BLOCKING = 1, CU_EVENT_DISABLE_TIMING = 2, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD = 4 };

#define DRIVER(F)                                                                            \
  CONTEXTS(F)                                                                                \
  F(int, cuInit, unsigned)                                                                   \
  F(int, cuStreamCreate, void **, unsigned)                                                  \
  F(int, cuStreamSynchronize, void *)                                                        \
  F(int, cuStreamDestroy_v2, void *)                                                         \
  F(int, cuStreamWaitEvent, void *, void *, unsigned)                                        \
  F(int, cuEventCreate, void **, unsigned)                                                   \
  F(int, cuEventRecord, void *, void *)                                                      \
  F(int, cuEventDestroy_v2, void *)                                                          \
  F(int, cuMemAlloc_v2, void **, size_t)                                                     \
  F(int, cuMemFree_v2, void *)                                                               \
  F(int, cuMemHostAlloc, void **, size_t, unsigned)                                          \
  F(int, cuMemFreeHost, void *)                                                              \
  F(int, cuMemcpyHtoDAsync_v2, void *, const void *, size_t, void *)                         \
  F(int, cuMemcpyDtoHAsync_v2, void *, void *, size_t, void *)                               \
  F(int, cuMemcpyDtoDAsync_v2, void *, void *, size_t, void *)                               \
  F(int, cuModuleLoadData, void **, const void *)                                            \
  F(int, cuModuleGetFunction, void **, void *, const char *)                                 \
  F(int, cuModuleUnload, void *)                                                             \
  F(int, cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, void *, void **, void **)

/* Since CUDA 11.2 and HIP 5.2. Only the benchmarks that use them fail without them. */
#define POOLS(F)                                   \
  F(int, cuMemAllocAsync, void **, size_t, void *) \
  F(int, cuMemFreeAsync, void *, void *)

/* Every real driver that has pools has these; a test driver may not. */
#define POOL_SETTINGS(F)                          \
  F(int, cuDeviceGetDefaultMemPool, void **, int) \
  F(int, cuMemPoolSetAttribute, void *, int, void *)

DRIVER(DECLARE)
POOL_SETTINGS(DECLARE)
POOLS(DECLARE)

int baseline_load(const char *library) {
  void *handle = dlopen(library, RTLD_LAZY);
  if (handle == NULL) {
    return LIBRARY_MISSING;
  }
  DRIVER(BIND)
  POOLS(BIND)
  POOL_SETTINGS(BIND)
  DRIVER(REQUIRE)
  return 0;
}

static int create_stream(struct baseline *s, void **stream) {
  return cuStreamCreate(stream, CU_STREAM_NON_BLOCKING);
}

int baseline_open(struct baseline *s) { return create_stream(s, &s->stream); }

int baseline_prepare(struct baseline *s, const char *code, const char *kernel_name) {
  TRY(cuModuleLoadData(&s->program, code));
  return cuModuleGetFunction(&s->kernel, s->program, kernel_name);
}

int baseline_close(struct baseline *s) {
  if (s->program != NULL) {
    TRY(cuModuleUnload(s->program));
  }
  return cuStreamDestroy_v2(s->stream);
}

int baseline_upload(struct baseline *s, const void *host, void *buffer, size_t bytes, int count) {
  while (count-- > 0) {
    TRY(cuMemcpyHtoDAsync_v2(buffer, host, bytes, s->stream));
    TRY(cuStreamSynchronize(s->stream));
  }
  return 0;
}

int baseline_download(struct baseline *s, void *buffer, void *host, size_t bytes, int count) {
  while (count-- > 0) {
    TRY(cuMemcpyDtoHAsync_v2(host, buffer, bytes, s->stream));
    TRY(cuStreamSynchronize(s->stream));
  }
  return 0;
}

int baseline_copy(struct baseline *s, void *source, void *target, size_t bytes, int count) {
  while (count-- > 0) {
    TRY(cuMemcpyDtoDAsync_v2(target, source, bytes, s->stream));
    TRY(cuStreamSynchronize(s->stream));
  }
  return 0;
}

/* By default the driver's pool gives its memory back at every wait, which would handicap it. */
int baseline_keep_pool(struct baseline *s) {
  POOLS(REQUIRE)
  if (cuDeviceGetDefaultMemPool == NULL || cuMemPoolSetAttribute == NULL) {
    return 0;
  }
  void *pool;
  uint64_t threshold = UINT64_MAX;
  TRY(cuDeviceGetDefaultMemPool(&pool, (int)(intptr_t)s->device));
  return cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold);
}

int baseline_allocate_pooled(struct baseline *s, size_t bytes, int count) {
  while (count-- > 0) {
    void *buffer;
    TRY(cuMemAllocAsync(&buffer, bytes, s->stream));
    TRY(cuMemFreeAsync(buffer, s->stream));
  }
  return cuStreamSynchronize(s->stream);
}

int baseline_allocate_fresh(struct baseline *s, size_t bytes, int count) {
  while (count-- > 0) {
    void *buffer;
    TRY(cuMemAlloc_v2(&buffer, bytes));
    TRY(cuMemFree_v2(buffer));
  }
  return 0;
}

int baseline_allocate_pinned(struct baseline *s, size_t bytes, int count) {
  while (count-- > 0) {
    void *host;
    TRY(cuMemHostAlloc(&host, bytes, 0));
    memset(host, 0, bytes);
    TRY(cuMemFreeHost(host));
  }
  return 0;
}

int baseline_allocate_and_write(struct baseline *s, const void *host, size_t bytes, int count) {
  while (count-- > 0) {
    void *buffer;
    TRY(cuMemAllocAsync(&buffer, bytes, s->stream));
    TRY(cuMemcpyHtoDAsync_v2(buffer, host, bytes, s->stream));
    TRY(cuStreamSynchronize(s->stream));
    TRY(cuMemFreeAsync(buffer, s->stream));
  }
  return 0;
}

int baseline_launch(struct baseline *s, size_t launches_per_wait, int count) {
  int32_t scale = s->scale, items = s->items;
  void *arguments[] = {&s->input, &s->sums, &scale, &items};
  while (count-- > 0) {
    for (size_t i = 0; i < launches_per_wait; i++) {
      TRY(cuLaunchKernel(s->kernel, 1, 1, 1, items, 1, 1, 0, s->stream, arguments, NULL));
    }
    TRY(cuStreamSynchronize(s->stream));
  }
  return 0;
}

static int destroy_stream(void *stream) { return cuStreamDestroy_v2(stream); }
static int destroy_event(void *event) { return cuEventDestroy_v2(event); }
static int finish(void *stream) { return cuStreamSynchronize(stream); }
static int wait_for(void *stream, void *event) { return cuStreamWaitEvent(stream, event, 0); }

static int record(void *stream, void **event) {
  TRY(*event != NULL ? 0 : cuEventCreate(event, CU_EVENT_DISABLE_TIMING));
  return cuEventRecord(*event, stream);
}

static int queue_upload(void *stream, const void *host, void *buffer, size_t bytes) {
  return cuMemcpyHtoDAsync_v2(buffer, host, bytes, stream);
}

static int queue_download(void *stream, void *buffer, void *host, size_t bytes) {
  return cuMemcpyDtoHAsync_v2(host, buffer, bytes, stream);
}

static int launch_on(struct baseline *s, void *stream) {
  int32_t scale = s->scale, items = s->items;
  void *arguments[] = {&s->input, &s->sums, &scale, &items};
  return cuLaunchKernel(s->kernel, 1, 1, 1, items, 1, 1, 0, stream, arguments, NULL);
}

static int launch_in_place(struct baseline *s, void *stream, void *buffer, size_t items,
                           size_t group) {
  int32_t scale = s->scale, count = items;
  void *arguments[] = {&buffer, &buffer, &scale, &count};
  return cuLaunchKernel(s->kernel, items / group, 1, 1, group, 1, 1, 0, stream, arguments, NULL);
}

#include "baseline_stages.h"

#define BLAS(F)                                                                                   \
  F(int, cublasCreate_v2, void **)                                                                \
  F(int, cublasDestroy_v2, void *)                                                                \
  F(int, cublasSetStream_v2, void *, void *)                                                      \
  F(int, cublasSgemm_v2, void *, int, int, int, int, int, const float *, void *, int, void *, int, \
    const float *, void *, int)

BLAS(DECLARE)

int baseline_open_blas(struct baseline *s, const char *library) {
  void *handle = dlopen(library, RTLD_LAZY);
  if (handle == NULL) {
    return LIBRARY_MISSING;
  }
  BLAS(BIND)
  BLAS(REQUIRE)
  TRY(cublasCreate_v2(&s->blas));
  return cublasSetStream_v2(s->blas, s->stream);
}

int baseline_close_blas(struct baseline *s) { return cublasDestroy_v2(s->blas); }

/* The library is column-major, so the factors change places. */
int baseline_gemm(struct baseline *s, void *a, void *b, void *c, size_t n, int count) {
  const float one = 1, zero = 0;
  while (count-- > 0) {
    TRY(cublasSgemm_v2(s->blas, AS_IT_IS, AS_IT_IS, n, n, n, &one, b, n, a, n, &zero, c, n));
    TRY(cuStreamSynchronize(s->stream));
  }
  return 0;
}

int baseline_locate(struct baseline *s, int position[2]) {
  position[0] = 0;
  position[1] = (int)(intptr_t)s->device;
  return 0;
}

static int first_upload(struct baseline *s, const void *host) {
  void *buffer;
  TRY(baseline_enter(s));
  TRY(baseline_open(s));
  TRY(cuMemAlloc_v2(&buffer, FIRST_COPY_BYTES));
  return baseline_upload(s, host, buffer, FIRST_COPY_BYTES, 1);
}
