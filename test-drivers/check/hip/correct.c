/* A correct HIP client. */
#include <dlfcn.h>
#include <hip/hiprtc.h>
#include <sched.h>

#include "fixture.h"

#include <hip/hip_deprecated.h>

static void starts_on_device_zero(void) { EQUAL(0, gamboa_test_context_depth()); }

CORRECT(device_is_per_thread_and_streams_keep_theirs) {
    hipStream_t other;
    int number;
    OK(hipSetDevice(1));
    on_other_thread(starts_on_device_zero);
    EQUAL(1, gamboa_test_context_depth());
    OK(hipStreamCreate(&other));
    EQUAL(1, hipGetStreamDeviceId(NULL));
    OK(hipSetDevice(0));
    OK(hipStreamGetDevice(other, &number));
    EQUAL(1, number);
    OK(hipStreamSynchronize(other));
    OK(hipStreamDestroy(other));
}

CORRECT(both_layouts_of_properties) {
    hipDeviceProp_tR0600 current;
    hipDeviceProp_tR0000 old;
    char id[13];
    OK(hipGetDevicePropertiesR0600(&current, 1));
    OK(((__typeof__(hipGetDevicePropertiesR0000) *)old_symbol("hipGetDeviceProperties"))(&old, 0));
    OK(strcmp(current.gcnArchName, "gfx942:sramecc+:xnack-"));
    OK(strcmp(old.gcnArchName, "gfx90a:sramecc+:xnack-"));
    OK(hipDeviceGetPCIBusId(id, sizeof id, 1));
    OK(strcmp(id, "0001:c3:02.0"));
}

CORRECT(every_call_overwrites_the_last_error) {
    void *block;
    FAILS(OutOfMemory, hipMalloc(&block, 1ul << 30));
    OK(strcmp(hipGetErrorName(hipPeekAtLastError()), "hipErrorOutOfMemory"));
    OK(hipMalloc(&block, 0));
    CHECK(!block);
    OK(hipGetLastError());
}

CORRECT(work_runs_late) {
    CHECK(!host_can_read((uintptr_t)device));
    OK(hipMemcpyAsync(device, pinned, 4, hipMemcpyDefault, stream));
    *pinned = 5;
    FAILS(NotReady, hipStreamQuery(stream));
    OK(hipStreamQuery(stream));
    EQUAL(5, read_int(device));
}

CORRECT(destroying_a_stream_waits_for_its_work) {
    hipStream_t other;
    OK(hipStreamCreateWithFlags(&other, hipStreamNonBlocking));
    pinned[0] = 0;
    OK(hipMemsetAsync(device, 1, 4, other));
    OK(hipMemcpyAsync(pinned, device, 4, hipMemcpyDefault, other));
    EQUAL(0, pinned[0]);
    OK(hipStreamDestroy(other));
    EQUAL(0x01010101, pinned[0]);
}

static void *free_block(void *block) { return (void *)hipFree(block); }

CORRECT(free_waits_behind_a_gate) {
    void *block, *status;
    pthread_t thread;
    OK(hipMalloc(&block, 4));
    gamboa_test_hold(stream);
    OK(hipMemsetAsync(block, 0, 4, stream));
    OK(pthread_create(&thread, NULL, free_block, block));
    while (!gamboa_test_blocked_threads()) sched_yield();
    EQUAL(2, gamboa_test_pending(stream));
    gamboa_test_release(stream);
    pthread_join(thread, &status);
    OK(status);
}

CORRECT(registered_memory_has_another_address_on_the_device) {
    int *host = registered_page(0), *alias, value = 9;
    OK(hipHostGetDevicePointer((void **)&alias, host + 1, 0));
    CHECK(!host_can_read((uintptr_t)alias));
    OK(LAUNCH(kernel_named("store"), 1, 1, 0, &alias, &value));
    OK(hipMemcpyAsync(host + 2, alias, 4, hipMemcpyDefault, stream));
    OK(hipHostUnregister(host));
    EQUAL(9, host[2]);
}

CORRECT(captured_rectangle_and_peer_copy) {
    int *far;
    hipGraph_t graph;
    hipGraphExec_t executable;
    OK(hipSetDevice(1));
    OK(hipMalloc((void **)&far, 8));
    OK(hipSetDevice(0));
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    OK(hipMemcpy2DAsync(device, 4, pinned, 16, 4, 2, hipMemcpyHostToDevice, stream));
    OK(hipMemcpyPeerAsync(far, 1, device, 0, 8, stream));
    OK(hipStreamEndCapture(stream, &graph));
    OK(hipGraphInstantiate(&executable, graph, NULL, NULL, 0));
    pinned[4] = 3;
    OK(hipGraphLaunch(executable, stream));
    EQUAL(3, read_int(far + 1));
    OK(hipGraphExecDestroy(executable));
    OK(hipGraphDestroy(graph));
    OK(hipFree(far));
}

CORRECT(launch_by_pointers_and_by_buffer) {
    struct { int *data; char factor; struct scale_extra extra; } in = {pinned, 2, {1, pinned + 8}};
    for (int i = 0; i < 9; i++) pinned[i] = i % 8;
    OK(LAUNCH(kernel_named("scale"), 2, 4, 16, &in.data, &in.factor, &in.extra));
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &in, HIP_LAUNCH_PARAM_BUFFER_SIZE,
                     &(size_t){sizeof in}, HIP_LAUNCH_PARAM_END};
    OK(hipModuleLaunchKernel(kernel_named("scale"), 1, 1, 1, 2, 1, 1, 8, stream, NULL, extra));
    OK(hipStreamSynchronize(stream));
    EQUAL(11, pinned[0]);
    EQUAL(15, pinned[4]);
    EQUAL(64 + 11 + 15, pinned[8]);
}

CORRECT(images_that_do_and_do_not_load) {
    FAILS(InvalidImage, hipModuleLoadData(&module, "not a code object"));
    FAILS(NoBinaryForGpu, hipModuleLoadData(&module, compile(kernels_source, "gfx942").bytes));
    OK(hipModuleLoadData(&module, bundle_of_kernels().bytes));
    hipFunction_t function;
    int limit;
    FAILS(NotFound, hipModuleGetFunction(&function, module, "absent"));
    OK(hipFuncGetAttribute(&limit, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel_named("store")));
    EQUAL(64, limit);
}

CORRECT(trap_and_injected_fault_stick_until_recovery) {
    OK(LAUNCH(kernel_named("stop"), 1, 1, 0, NULL));
    FAILS(LaunchFailure, hipStreamSynchronize(stream));
    gamboa_test_recover();
    gamboa_test_fail("hipMemsetAsync", 0, hipErrorIllegalAddress);
    FAILS(IllegalAddress, hipMemsetAsync(device, 0, 1, stream));
    FAILS(IllegalAddress, hipStreamSynchronize(stream));
    gamboa_test_recover();
}

/* The system's libstdc++ may be too old for the real compiler, which must not matter. */
CORRECT(compiler_reports_logs_and_names_beside_another_libstdcxx) {
    CHECK(dlopen("libstdc++.so.6", RTLD_NOW | RTLD_GLOBAL));
    hiprtcProgram program;
    const char *header = "#warning seen\ntemplate <int> __global__ void t() {}", *name = "h.h";
    char log[1024] = "";
    OK(hiprtcCreateProgram(&program, "#include \"h.h\"", NULL, 1, &header, &name));
    OK(hiprtcAddNameExpression(program, "t<3>"));
    OK(hiprtcCompileProgram(program, 1, (const char *[]){"--offload-arch=gfx90a"}));
    OK(hiprtcGetLoweredName(program, "t<3>", &name));
    OK(strcmp(name, "_Z1tILi3EEvv"));
    OK(hiprtcGetProgramLog(program, log));
    CHECK(strstr(log, "seen"));
    OK(hiprtcCreateProgram(&program, "nonsense", NULL, 0, NULL, NULL));
    EQUAL(HIPRTC_ERROR_COMPILATION,
          hiprtcCompileProgram(program, 1, (const char *[]){"--offload-arch=gfx90a"}));
}

CORRECT(old_release_lacks_symbols_and_numbers_memory_differently) {
    int version;
    hipPointerAttribute_t attributes;
    OK(OLD(hipRuntimeGetVersion)(&version));
    EQUAL(5, version / 10000000);
    CHECK(!OLD(hipStreamGetDevice) && !OLD(hipGetDevicePropertiesR0600) && OLD(hiprtcCompileProgram));
    OK(OLD(hipPointerGetAttributes)(&attributes, device));
    EQUAL(1, attributes.type);
    OK(hipPointerGetAttributes(&attributes, device));
    EQUAL(2, attributes.type);
}

CORRECT(cuda_driver_keeps_its_own_state) {
    void *cuda = dlopen(BUILD "/cuda/libcuda.so.1", RTLD_NOW);
    CHECK(cuda);
    EQUAL(0, ((__typeof__(gamboa_test_leaks) *)dlsym(cuda, "gamboa_test_leaks"))(NULL, 0));
    EQUAL(3, gamboa_test_leaks(NULL, 0));
}
