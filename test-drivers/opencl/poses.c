/* The answers by which the CPU device poses as a GPU. */
#include "objects.h"

#define RESULT size_t size, void *value, size_t *size_out
#define ANSWER(bytes) answer(&(bytes), sizeof(bytes), size, value, size_out)

static cl_int answer(const void *bytes, size_t length, RESULT) {
    if (value && size < length) return CL_INVALID_VALUE;
    if (value) memcpy(value, bytes, length);
    if (size_out) *size_out = length;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_uint what, RESULT) {
    ENTER();
    if (what == CL_PLATFORM_NAME && posing_as("apple")) return ANSWER("Apple");
    return REAL(clGetPlatformInfo)(platform, what, size, value, size_out);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_uint what, RESULT) {
    static const cl_device_type gpu = CL_DEVICE_TYPE_GPU;
    static const cl_bool no = CL_FALSE;
    ENTER();
    if (what == CL_DEVICE_NAME && posing_as("apple")) return ANSWER("Apple M1");
    if (what == CL_DEVICE_TYPE && posing_as_gpu()) return ANSWER(gpu);
    if (what == CL_DEVICE_HOST_UNIFIED_MEMORY && posing_as("discrete")) return ANSWER(no);
    return REAL(clGetDeviceInfo)(device, what, size, value, size_out);
}

/* Apple silicon counts ticks of a 24 MHz clock. */
cl_int clGetEventProfilingInfo(cl_event event, cl_uint what, RESULT) {
    ENTER();
    TRY(object_require(EVENT, event));
    TRY(REAL(clGetEventProfilingInfo)(event, what, size, value, size_out));
    if (value && posing_as("apple")) *(cl_ulong *)value = *(cl_ulong *)value / 125 * 3;
    return CL_SUCCESS;
}
