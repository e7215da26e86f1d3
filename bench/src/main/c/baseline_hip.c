/* The C baseline on HIP, whose functions and constants match the CUDA driver's but for the names. */
#define cuInit hipInit
#define cuStreamCreate hipStreamCreateWithFlags
#define cuStreamSynchronize hipStreamSynchronize
#define cuStreamDestroy_v2 hipStreamDestroy
#define cuStreamWaitEvent hipStreamWaitEvent
#define cuEventCreate hipEventCreateWithFlags
#define cuEventRecord hipEventRecord
#define cuEventDestroy_v2 hipEventDestroy
#define cuMemAlloc_v2 hipMalloc
#define cuMemFree_v2 hipFree
#define cuMemHostAlloc hipHostMalloc
#define cuMemFreeHost hipHostFree
#define cuMemcpyHtoDAsync_v2 hipMemcpyHtoDAsync
#define cuMemcpyDtoHAsync_v2 hipMemcpyDtoHAsync
#define cuMemcpyDtoDAsync_v2 hipMemcpyDtoDAsync
#define cuModuleLoadData hipModuleLoadData
#define cuModuleGetFunction hipModuleGetFunction
#define cuModuleUnload hipModuleUnload
#define cuLaunchKernel hipModuleLaunchKernel
#define cuMemAllocAsync hipMallocAsync
#define cuMemFreeAsync hipFreeAsync
#define cuDeviceGetDefaultMemPool hipDeviceGetDefaultMemPool
#define cuMemPoolSetAttribute hipMemPoolSetAttribute
#define cublasCreate_v2 hipblasCreate
#define cublasDestroy_v2 hipblasDestroy
#define cublasSetStream_v2 hipblasSetStream
#define cublasSgemm_v2 hipblasSgemm

#define AS_IT_IS 111

#define CONTEXTS(F)           \
  F(int, hipGetDevice, int *) \
  F(int, hipSetDevice, int)

#include "baseline_streams.h"

static _Thread_local int earlier_device;

int baseline_enter(struct baseline *s) {
  TRY(hipGetDevice(&earlier_device));
  return hipSetDevice((int)(intptr_t)s->device);
}

int baseline_leave(struct baseline *s) { return hipSetDevice(earlier_device); }

int baseline_first_copy(int platform, int ordinal, const void *host) {
  struct baseline s = {.device = (void *)(intptr_t)ordinal};
  TRY(hipInit(0));
  return first_upload(&s, host);
}
