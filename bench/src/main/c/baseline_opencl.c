/* The C baseline on OpenCL. */
#include <string.h>

#include "baseline.h"

enum {
  CL_FALSE = 0,
  CL_TRUE = 1,
  CL_MEM_READ_WRITE = 1 << 0,
  CL_MEM_ALLOC_HOST_PTR = 1 << 4,
  CL_MAP_WRITE_INVALIDATE_REGION = 1 << 2,
  MAX_LISTED = 64
};
#define CL_DEVICE_TYPE_ALL 0xFFFFFFFFu
#define NO_EVENTS 0, NULL, NULL
#define EVENTS uint32_t, const void *, void *

#define DRIVER(F)                                                                               \
  F(int, clGetPlatformIDs, uint32_t, void **, uint32_t *)                                       \
  F(int, clGetDeviceIDs, void *, uint64_t, uint32_t, void **, uint32_t *)                       \
  F(void *, clCreateContext, const void *, uint32_t, void *const *, void *, void *, int *)      \
  F(void *, clCreateCommandQueue, void *, void *, uint64_t, int *)                              \
  F(int, clReleaseCommandQueue, void *)                                                         \
  F(int, clFlush, void *)                                                                       \
  F(int, clEnqueueMarkerWithWaitList, void *, EVENTS)                                           \
  F(int, clEnqueueBarrierWithWaitList, void *, EVENTS)                                          \
  F(int, clReleaseEvent, void *)                                                                \
  F(int, clFinish, void *)                                                                      \
  F(void *, clCreateBuffer, void *, uint64_t, size_t, void *, int *)                            \
  F(int, clReleaseMemObject, void *)                                                            \
  F(int, clEnqueueWriteBuffer, void *, void *, uint32_t, size_t, size_t, const void *, EVENTS)  \
  F(int, clEnqueueReadBuffer, void *, void *, uint32_t, size_t, size_t, void *, EVENTS)         \
  F(int, clEnqueueCopyBuffer, void *, void *, void *, size_t, size_t, size_t, EVENTS)           \
  F(void *, clEnqueueMapBuffer, void *, void *, uint32_t, uint64_t, size_t, size_t, EVENTS,     \
    int *)                                                                                      \
  F(int, clEnqueueUnmapMemObject, void *, void *, void *, EVENTS)                               \
  F(void *, clCreateProgramWithSource, void *, uint32_t, const char **, const size_t *, int *)  \
  F(int, clBuildProgram, void *, uint32_t, void *const *, const char *, void *, void *)         \
  F(int, clReleaseProgram, void *)                                                              \
  F(void *, clCreateKernel, void *, const char *, int *)                                        \
  F(int, clSetKernelArg, void *, uint32_t, size_t, const void *)                                \
  F(int, clReleaseKernel, void *)                                                               \
  F(int, clEnqueueNDRangeKernel, void *, void *, uint32_t, const size_t *, const size_t *,      \
    const size_t *, EVENTS)

DRIVER(DECLARE)

int baseline_load(const char *library) {
  void *handle = dlopen(library, RTLD_LAZY);
  if (handle == NULL) {
    return LIBRARY_MISSING;
  }
  DRIVER(BIND)
  DRIVER(REQUIRE)
  return 0;
}

/* OpenCL has no current context and no pool. */
int baseline_enter(struct baseline *s) { return 0; }
int baseline_leave(struct baseline *s) { return 0; }
int baseline_keep_pool(struct baseline *s) { return 0; }

static int create_stream(struct baseline *s, void **stream) {
  int status;
  *stream = clCreateCommandQueue(s->context, s->device, 0, &status);
  return status;
}

int baseline_open(struct baseline *s) { return create_stream(s, &s->stream); }

int baseline_prepare(struct baseline *s, const char *code, const char *kernel_name) {
  int status;
  s->program = clCreateProgramWithSource(s->context, 1, &code, NULL, &status);
  TRY(status);
  TRY(clBuildProgram(s->program, 1, &s->device, "", NULL, NULL));
  s->kernel = clCreateKernel(s->program, kernel_name, &status);
  TRY(status);
  int32_t scale = s->scale, items = s->items;
  TRY(clSetKernelArg(s->kernel, 0, sizeof s->input, &s->input));
  TRY(clSetKernelArg(s->kernel, 1, sizeof s->sums, &s->sums));
  TRY(clSetKernelArg(s->kernel, 2, sizeof scale, &scale));
  return clSetKernelArg(s->kernel, 3, sizeof items, &items);
}

int baseline_close(struct baseline *s) {
  if (s->kernel != NULL) {
    TRY(clReleaseKernel(s->kernel));
  }
  if (s->program != NULL) {
    TRY(clReleaseProgram(s->program));
  }
  return clReleaseCommandQueue(s->stream);
}

/* A blocking write promises only that its source is free again. */
static inline int write_fully(struct baseline *s, const void *host, void *buffer, size_t bytes) {
  TRY(clEnqueueWriteBuffer(s->stream, buffer, CL_TRUE, 0, bytes, host, NO_EVENTS));
  return clFinish(s->stream);
}

int baseline_upload(struct baseline *s, const void *host, void *buffer, size_t bytes, int count) {
  while (count-- > 0) {
    TRY(write_fully(s, host, buffer, bytes));
  }
  return 0;
}

int baseline_download(struct baseline *s, void *buffer, void *host, size_t bytes, int count) {
  while (count-- > 0) {
    TRY(clEnqueueReadBuffer(s->stream, buffer, CL_TRUE, 0, bytes, host, NO_EVENTS));
  }
  return 0;
}

int baseline_copy(struct baseline *s, void *source, void *target, size_t bytes, int count) {
  while (count-- > 0) {
    TRY(clEnqueueCopyBuffer(s->stream, source, target, 0, 0, bytes, NO_EVENTS));
    TRY(clFinish(s->stream));
  }
  return 0;
}

int baseline_allocate_fresh(struct baseline *s, size_t bytes, int count) {
  while (count-- > 0) {
    int status;
    void *buffer = clCreateBuffer(s->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    TRY(status);
    TRY(clReleaseMemObject(buffer));
  }
  return 0;
}

int baseline_allocate_pooled(struct baseline *s, size_t bytes, int count) {
  return baseline_allocate_fresh(s, bytes, count);
}

int baseline_allocate_pinned(struct baseline *s, size_t bytes, int count) {
  while (count-- > 0) {
    int status;
    void *buffer =
        clCreateBuffer(s->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &status);
    TRY(status);
    void *host = clEnqueueMapBuffer(s->stream, buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                    bytes, NO_EVENTS, &status);
    TRY(status);
    memset(host, 0, bytes);
    TRY(clEnqueueUnmapMemObject(s->stream, buffer, host, NO_EVENTS));
    TRY(clFinish(s->stream));
    TRY(clReleaseMemObject(buffer));
  }
  return 0;
}

int baseline_allocate_and_write(struct baseline *s, const void *host, size_t bytes, int count) {
  while (count-- > 0) {
    int status;
    void *buffer = clCreateBuffer(s->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    TRY(status);
    TRY(write_fully(s, host, buffer, bytes));
    TRY(clReleaseMemObject(buffer));
  }
  return 0;
}

static inline int launch_on(struct baseline *s, void *stream) {
  size_t items = s->items;
  return clEnqueueNDRangeKernel(stream, s->kernel, 1, NULL, &items, &items, NO_EVENTS);
}

int baseline_launch(struct baseline *s, size_t launches_per_wait, int count) {
  while (count-- > 0) {
    for (size_t i = 0; i < launches_per_wait; i++) {
      TRY(launch_on(s, s->stream));
    }
    TRY(clFinish(s->stream));
  }
  return 0;
}

static int destroy_stream(void *stream) { return clReleaseCommandQueue(stream); }
static int destroy_event(void *event) { return clReleaseEvent(event); }
static int finish(void *stream) { return clFinish(stream); }

/* Another queue may wait for an event only once it has been flushed. */
static int record(void *stream, void **event) {
  TRY(*event == NULL ? 0 : clReleaseEvent(*event));
  TRY(clEnqueueMarkerWithWaitList(stream, 0, NULL, event));
  return clFlush(stream);
}

static int wait_for(void *stream, void *event) {
  return clEnqueueBarrierWithWaitList(stream, 1, &event, NULL);
}

static int queue_upload(void *stream, const void *host, void *buffer, size_t bytes) {
  return clEnqueueWriteBuffer(stream, buffer, CL_FALSE, 0, bytes, host, NO_EVENTS);
}

static int queue_download(void *stream, void *buffer, void *host, size_t bytes) {
  return clEnqueueReadBuffer(stream, buffer, CL_FALSE, 0, bytes, host, NO_EVENTS);
}

static int launch_in_place(struct baseline *s, void *stream, void *buffer, size_t items,
                           size_t group) {
  int32_t count = items;
  TRY(clSetKernelArg(s->kernel, 0, sizeof buffer, &buffer));
  TRY(clSetKernelArg(s->kernel, 1, sizeof buffer, &buffer));
  TRY(clSetKernelArg(s->kernel, 3, sizeof count, &count));
  return clEnqueueNDRangeKernel(stream, s->kernel, 1, NULL, &items, &group, NO_EVENTS);
}

#include "baseline_stages.h"

#define MATRIX void *, size_t, size_t
#define BLAS(F)                                                                              \
  F(int, CLBlastSgemm, int, int, int, size_t, size_t, size_t, float, MATRIX, MATRIX, float, \
    MATRIX, void **, void *)

BLAS(DECLARE)

int baseline_open_blas(struct baseline *s, const char *library) {
  void *handle = dlopen(library, RTLD_LAZY);
  if (handle == NULL) {
    return LIBRARY_MISSING;
  }
  BLAS(BIND)
  BLAS(REQUIRE)
  return 0;
}

int baseline_close_blas(struct baseline *s) { return 0; }

int baseline_gemm(struct baseline *s, void *a, void *b, void *c, size_t n, int count) {
  enum { ROW_MAJOR = 101, AS_IT_IS = 111 };
  while (count-- > 0) {
    TRY(CLBlastSgemm(ROW_MAJOR, AS_IT_IS, AS_IT_IS, n, n, n, 1, a, 0, n, b, 0, n, 0, c, 0, n,
                     &s->stream, NULL));
    TRY(clFinish(s->stream));
  }
  return 0;
}

int baseline_locate(struct baseline *s, int position[2]) {
  void *platforms[MAX_LISTED], *devices[MAX_LISTED];
  uint32_t platform_count, device_count;
  TRY(clGetPlatformIDs(MAX_LISTED, platforms, &platform_count));
  for (uint32_t p = 0; p < platform_count && p < MAX_LISTED; p++) {
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_LISTED, devices, &device_count) != 0) {
      continue;
    }
    for (uint32_t d = 0; d < device_count && d < MAX_LISTED; d++) {
      if (devices[d] == s->device) {
        position[0] = p;
        position[1] = d;
        return 0;
      }
    }
  }
  return DEVICE_MISSING;
}

int baseline_first_copy(int platform, int device, const void *host) {
  void *platforms[MAX_LISTED], *devices[MAX_LISTED];
  TRY(clGetPlatformIDs(platform + 1, platforms, NULL));
  TRY(clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, device + 1, devices, NULL));
  int status;
  struct baseline s = {.device = devices[device]};
  s.context = clCreateContext(NULL, 1, &s.device, NULL, NULL, &status);
  TRY(status);
  TRY(baseline_open(&s));
  void *buffer = clCreateBuffer(s.context, CL_MEM_READ_WRITE, FIRST_COPY_BYTES, NULL, &status);
  TRY(status);
  return write_fully(&s, host, buffer, FIRST_COPY_BYTES);
}
