#define __HIP_PLATFORM_AMD__

/* jextract takes an empty parameter list for a variadic one. */
#define hipProfilerStart() hipProfilerStart(void)
#define hipProfilerStop() hipProfilerStop(void)

#include <hip/hip_runtime_api.h>
#include <hip/hip_deprecated.h>
