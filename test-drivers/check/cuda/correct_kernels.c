/* A correct client: images, arguments and the device language. */
#include <dlfcn.h>
#include <math.h>

#include "fixture.h"

static const char store[] = KERNEL "(int *out, int value) { *out = value; }";

static void expect_to_run(const void *image) {
    static int value;
    CUmodule loaded;
    CUfunction function;
    value++;
    OK(cuModuleLoadData(&loaded, image));
    OK(cuModuleGetFunction(&function, loaded, "k"));
    OK(LAUNCH(function, 1, 1, 0, &device, &value));
    EQUAL(value, read_int(device));
    FAILS(NOT_FOUND, cuModuleGetFunction(&function, loaded, "absent"));
    OK(cuModuleUnload(loaded));
}

CORRECT(every_image_format_runs) {
    struct compiled plain = compile(store);
    struct compiled with_lines = compile_with(store, (const char *[]){"-arch=sm_90", "-lineinfo", NULL});
    expect_to_run(plain.ptx.bytes);
    expect_to_run(plain.cubin.bytes);
    expect_to_run(pack_fatbin(plain.ptx, true, false).bytes);
    expect_to_run(pack_fatbin(plain.cubin, false, false).bytes);
    expect_to_run(pack_fatbin(with_lines.ptx, true, false).bytes);
    expect_to_run(compile_with(store, (const char *[]){"-arch=compute_75", NULL}).ptx.bytes);
}

static void expect_refusal(CUresult status, const void *image, const char *reason) {
    char log[256] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    CUmodule refused;
    EQUAL(status, cuModuleLoadDataEx(&refused, image, 2, options, values));
    CHECK(strstr(log, reason));
    EQUAL(strlen(log), values[1]);
}

CORRECT(bad_images_give_the_real_status_and_a_log) {
    struct compiled good = compile(store);
    struct binary fatbin = pack_fatbin(good.cubin, false, false);
    good.ptx.bytes[good.ptx.size / 2] = '\0';
    good.cubin.bytes[good.cubin.size / 2]++;
    fatbin.bytes[30] = 1;
    expect_refusal(CUDA_ERROR_INVALID_IMAGE, "no image", "not PTX");
    expect_refusal(CUDA_ERROR_INVALID_PTX, good.ptx.bytes, "damaged");
    expect_refusal(CUDA_ERROR_INVALID_IMAGE, good.cubin.bytes, "damaged");
    expect_refusal(CUDA_ERROR_INVALID_IMAGE, fatbin.bytes, "damaged");

    struct compiled newer = compile_with(store, (const char *[]){"-arch=sm_100", NULL});
    expect_refusal(CUDA_ERROR_NO_BINARY_FOR_GPU, newer.cubin.bytes, "sm_100");
    expect_refusal(CUDA_ERROR_INVALID_PTX, newer.ptx.bytes, "sm_100");
    const char *unlinked = "extern \"C\" __device__ int gone();" KERNEL "(int *x) { *x = gone(); }";
    expect_refusal(CUDA_ERROR_INVALID_PTX,
                   compile_with(unlinked, (const char *[]){"-arch=compute_90", NULL}).ptx.bytes, "'gone'");
}

CORRECT(arguments_follow_the_ptx_and_are_copied_at_launch) {
    CUfunction function = kernel_of("struct P { int a; double b; };" KERNEL
                                    "(char c, P p, short s, float f, int *out, double d)"
                                    "{ *out = c + p.a + p.b + s + f + d; }");
    struct { char c; struct { int a; double b; } p; short s; float f; CUdeviceptr out; double d; }
        all = {-1, {20, 300}, 4000, 50000, device, 600000};
    size_t offset, size;
    OK(cuFuncGetParamInfo(function, 1, &offset, &size));
    CHECK(offset == 8 && size == 16);
    FAILS(INVALID_VALUE, cuFuncGetParamInfo(function, 6, &offset, &size));
    OK(LAUNCH(function, 1, 1, 0, &all.c, &all.p, &all.s, &all.f, &all.out, &all.d));
    all.c = 1;
    EQUAL(654319, read_int(device));

    size = sizeof all;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &all, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, NULL};
    OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, NULL, extra));
    EQUAL(654321, read_int(device));
}

CORRECT(every_item_of_a_3d_grid_runs_once) {
    CUfunction function = kernel_of(
        KERNEL "(int *out) { int g = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;"
               "int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;"
               "out[g * 24 + t]++; }");
    memset(pinned, 0, BYTES);
    OK(cuLaunchKernel(function, 5, 3, 2, 2, 4, 3, 0, stream, (void *[]){&pinned}, NULL));
    EQUAL(0, pinned[0]);
    OK(cuStreamSynchronize(stream));
    for (int i = 0; i < INTS; i++) EQUAL(i < 30 * 24, pinned[i]);
}

CORRECT(barriers_join_static_and_dynamic_shared_memory) {
    CUfunction function = kernel_of(
        "extern __shared__ int mirror[];" KERNEL
        "(int *out) { __shared__ int sums[256]; extern __shared__ unsigned alias[];"
        "int t = threadIdx.x; mirror[255 - t] = t; __syncthreads(); sums[t] = alias[t];"
        "for (int n = 128; n; n /= 2) { __syncthreads(); if (t < n) sums[t] += sums[t + n]; }"
        "int odd = __syncthreads_count(t & 1); if (threadIdx.x == 0) atomicAdd(out, sums[0] + odd); }");
    int bytes;
    OK(cuFuncGetAttribute(&bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function));
    EQUAL(1024, bytes);
    FAILS(INVALID_VALUE,
          cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 227 * 1024));
    OK(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 65536));
    OK(cuMemsetD32Async(device, 0, 1, stream));
    OK(LAUNCH(function, 500, 256, 65536, &device));
    EQUAL(500 * (255 * 128 + 128), read_int(device));
}

CORRECT(shared_memory_starts_poisoned_in_each_group) {
    CUfunction function = kernel_of(KERNEL "(int *out) { __shared__ volatile int s[2];"
                                           "out[blockIdx.x] = s[threadIdx.x]; s[threadIdx.x] = 0; }");
    OK(LAUNCH(function, 2, 1, 0, &device));
    EQUAL((int)0xa5a5a5a5, read_int(device));
    EQUAL((int)0xa5a5a5a5, read_int(device + 4));
}

CORRECT(a_prelude_may_define_what_nvrtc_leaves_free) {
    CUfunction function = kernel_of(
        "typedef unsigned int uint; typedef unsigned long long ulong;\n#define long long long\n"
        "#define INFINITY __int_as_float(0x7f800000)\n#define M_PI 3.14159265358979\n"
        "template <class T> T clamp(T x, T a, T b) { return min(max(x, a), b); }\n"
        "float mad(float a, float b, float c) { return fma(a, b, c); } int index(int x) { return x; }\n"
        "long atomic_add(volatile long *p, long v) { return atomicAdd((ulong *)p, (ulong)v); }\n"
        "__constant__ float table[] = {1, 2};" KERNEL "(float *__restrict__ f, long *sum, long by) {"
        "atomic_add(sum, by); atomicMin(sum + 1, by); atomicAdd(f, table[threadIdx.x]);"
        "f[1] = mad(rsqrt(4.f), exp10(2.f), sinpi(0.5f) + cospi(1.0) + sinpi(3.f));"
        "f[2] = clamp(9, 0, index(3)) + __popc(7) + __clz(1) + isinf(INFINITY) + sizeof(sqrt(2.f));"
        "f[3] = modf(2.5f, f + 4) + sin(M_PI / 2); __threadfence(); if (by == 0) printf(\"x\"); }");
    memset(pinned, 0, BYTES);
    float *f = (float *)pinned;
    long *sum = (long *)pinned + 8, by = -(1L << 40);
    OK(LAUNCH(function, 3, 2, 0, &f, &sum, &by));
    OK(cuStreamSynchronize(stream));
    CHECK(sum[0] == 6 * by && sum[1] == by);
    CHECK(f[0] == 9 && f[1] == 50 && f[2] == 42 && fabs(f[3] - 1.5) < 1e-6 && f[4] == 2);
}

CORRECT(options_headers_and_mangled_names_carry_over) {
    const char *source = "#include \"folder/header.h\"\nnamespace n { template <class T> __global__ void "
                         "t(T *x) { *x = A + B + C + FROM_HEADER; } template __global__ void t(int *); }"
                         "__global__ void plain() {}";
    const char *options[] = {"-DA=10", "-D B", "--define-macro=C=(50*2)", NULL};
    CUfunction function;
    OK(cuModuleLoadData(&module, compile_with(source, options).ptx.bytes));
    OK(cuModuleGetFunction(&function, module, "_Z5plainv"));
    OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL));
    OK(cuModuleGetFunction(&function, module, "_ZN1n1tIiEEvPT_"));
    OK(LAUNCH(function, 1, 1, 0, &device));
    EQUAL(118, read_int(device));
}

CORRECT(each_module_has_its_own_variables) {
    for (int round = 0; round < 2; round++) {
        CUmodule earlier = module;
        OK(LAUNCH(kernel_of("__device__ int n;" KERNEL "(int *x) { *x = ++n; }"), 2, 1, 0, &device));
        EQUAL(2, read_int(device));
        if (earlier) OK(cuModuleUnload(earlier));
    }
}

CORRECT(kernels_follow_pointers_stored_in_memory) {
    *(CUdeviceptr *)pinned = device;
    OK(LAUNCH(kernel_of(KERNEL "(int **x) { **x = 5; }"), 1, 1, 0, &pinned));
    EQUAL(5, read_int(device));
    CHECK(!host_can_read(device));
}

CORRECT(a_trap_is_sticky_and_drops_later_work) {
    pinned[0] = 0;
    OK(LAUNCH(kernel_of(KERNEL "(int *x) { __syncthreads(); __trap(); }"), 2, 8, 0, &device));
    OK(cuMemsetD32Async((CUdeviceptr)pinned, 1, 1, stream));
    FAILS(LAUNCH_FAILED, cuStreamSynchronize(stream));
    FAILS(LAUNCH_FAILED, cuStreamQuery(other_stream));
    gamboa_test_recover();
    EQUAL(0, pinned[0]);
}

#define OLD(name) ((__typeof__(name) *)dlsym(old, STRING(name)))
#define STRING(name) #name

CORRECT(the_old_driver_runs_cubins_beside_the_new_one) {
    void *old = dlopen(BUILD "/cuda-old/libcuda.so.1", RTLD_NOW);
    CHECK(old);
    CHECK(!OLD(cuFuncGetParamInfo) && !OLD(cuEventElapsedTime) && !OLD(cuCtxCreate));
    CHECK(dlsym(old, "cuEventElapsedTime") && dlsym(old, "cuCtxCreate_v2"));
    int version, value = 9;
    OK(OLD(cuDriverGetVersion)(&version));
    EQUAL(11040, version);

    CUcontext context;
    CUmodule loaded;
    CUfunction function;
    int *out;
    struct compiled compiled = compile(store);
    OK(OLD(cuInit)(0));
    EQUAL(0, OLD(gamboa_test_context_depth)());
    OK(OLD(cuDevicePrimaryCtxRetain)(&context, 0));
    OK(OLD(cuCtxPushCurrent)(context));
    FAILS(UNSUPPORTED_PTX_VERSION, OLD(cuModuleLoadData)(&loaded, compiled.ptx.bytes));
    OK(OLD(cuModuleLoadData)(&loaded, compiled.cubin.bytes));
    OK(OLD(cuModuleGetFunction)(&function, loaded, "k"));
    OK(OLD(cuMemHostAlloc)((void **)&out, sizeof *out, 0));
    OK(OLD(cuLaunchKernel)(function, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&out, &value}, NULL));
    OK(OLD(cuCtxSynchronize)());
    EQUAL(9, *out);
    EQUAL(2, OLD(gamboa_test_leaks)(NULL, 0));
    EQUAL(0, OLD(gamboa_test_violations)(NULL, 0));
}
