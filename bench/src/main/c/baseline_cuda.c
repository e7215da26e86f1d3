/* The C baseline on the CUDA driver API. */
#define CONTEXTS(F)                              \
  F(int, cuDeviceGet, int *, int)                \
  F(int, cuDevicePrimaryCtxRetain, void **, int) \
  F(int, cuCtxPushCurrent_v2, void *)            \
  F(int, cuCtxPopCurrent_v2, void **)

#define AS_IT_IS 0

#include "baseline_streams.h"

int baseline_enter(struct baseline *s) { return cuCtxPushCurrent_v2(s->context); }

int baseline_leave(struct baseline *s) {
  void *context;
  return cuCtxPopCurrent_v2(&context);
}

int baseline_first_copy(int platform, int ordinal, const void *host) {
  struct baseline s = {0};
  int device;
  TRY(cuInit(0));
  TRY(cuDeviceGet(&device, ordinal));
  TRY(cuDevicePrimaryCtxRetain(&s.context, device));
  return first_upload(&s, host);
}
