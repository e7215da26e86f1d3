/* Calls that are only counted, failed and passed on. */
#include "objects.h"

#define RESULT size_t size, void *value, size_t *size_out

#define QUERY(name, kind_check, parameters, ...)                   \
    cl_int name parameters {                                       \
        ENTER();                                                   \
        TRY(kind_check);                                           \
        return REAL(name)(__VA_ARGS__, what, size, value, size_out); \
    }

QUERY(clGetCommandQueueInfo, object_require(QUEUE, queue), (cl_command_queue queue, cl_uint what, RESULT), queue)
QUERY(clGetMemObjectInfo, object_require(MEMORY, memory), (cl_mem memory, cl_uint what, RESULT), memory)
QUERY(clGetProgramInfo, object_require(PROGRAM, program), (cl_program program, cl_uint what, RESULT), program)
QUERY(clGetProgramBuildInfo, object_require(PROGRAM, program),
      (cl_program program, cl_device_id device, cl_uint what, RESULT), program, device)
QUERY(clGetKernelInfo, object_require(KERNEL, kernel), (cl_kernel kernel, cl_uint what, RESULT), kernel)
QUERY(clGetKernelArgInfo, object_require(KERNEL, kernel), (cl_kernel kernel, cl_uint index, cl_uint what, RESULT),
      kernel, index)
QUERY(clGetKernelWorkGroupInfo, object_require(KERNEL, kernel),
      (cl_kernel kernel, cl_device_id device, cl_uint what, RESULT), kernel, device)

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    ENTER();
    return REAL(clGetPlatformIDs)(capacity, platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
                      cl_uint *count) {
    ENTER();
    return REAL(clGetDeviceIDs)(platform, type, capacity, devices, count);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
    ENTER();
    TRY(object_require(PROGRAM, program));
    return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}
