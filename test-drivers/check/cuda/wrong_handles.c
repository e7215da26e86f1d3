/* A wrong client: contexts, handles and capture. */
#include "fixture.h"

static CUdeviceptr block;
static CUgraph graph;
static CUgraphExec executable;
static float milliseconds;

CASE(call_before_init, BEFORE_INIT, "cuInit has not") { FAILS(NOT_INITIALIZED, cuMemAlloc(&block, 1)); }
WRONG(null_result, "bad argument") { FAILS(INVALID_VALUE, cuMemAlloc(NULL, 1)); }
WRONG(third_device, "no device 2") { FAILS(INVALID_DEVICE, cuDeviceGet(&(int){0}, 2)); }
WRONG(count_of_unexported_name, "not an exported") { gamboa_test_calls("cuMemAlloc"); }
WRONG(failure_of_unexported_name, "not an exported") { gamboa_test_fail("cuMemFree", 0, 1); }
WRONG(wild_handle, "not a valid handle") { FAILS(INVALID_HANDLE, cuStreamQuery((CUstream)event)); }
WRONG(destroyed_default, "default stream") { FAILS(INVALID_HANDLE, cuStreamDestroy(NULL)); }
WRONG(destroyed_primary, "only be released") { FAILS(INVALID_CONTEXT, cuCtxDestroy(primary)); }
WRONG(primary_reset, "reset") { FAILS(NOT_PERMITTED, cuDevicePrimaryCtxReset(0)); }
WRONG(extra_release, "not retained") { FAILS(INVALID_CONTEXT, cuDevicePrimaryCtxRelease(1)); }

WRONG(no_current_context, "no context is current") {
    OK(cuCtxPopCurrent(NULL));
    FAILS(INVALID_CONTEXT, cuStreamSynchronize(stream));
}

WRONG(other_current_context, "belongs to context") {
    push_new_context();
    FAILS(INVALID_CONTEXT, cuMemFree(device));
}

WRONG(released_context, "was released") {
    OK(cuDevicePrimaryCtxRelease(0));
    FAILS(CONTEXT_IS_DESTROYED, cuMemAlloc(&block, 1));
}

WRONG(destroyed_context, "was destroyed") {
    CUcontext made = push_new_context();
    OK(cuCtxDestroy(made));
    FAILS(INVALID_CONTEXT, cuCtxPushCurrent(made));
}

WRONG(extra_pop, "stack is empty") {
    OK(cuCtxPopCurrent(NULL));
    FAILS(INVALID_CONTEXT, cuCtxPopCurrent(NULL));
}

WRONG(missing_pops, "not popped") {
    while (cuCtxPushCurrent(primary) == CUDA_SUCCESS) continue;
}

WRONG(destroyed_stream, "was destroyed") {
    OK(cuStreamDestroy(stream));
    FAILS(INVALID_HANDLE, cuStreamSynchronize(stream));
}

WRONG(destroyed_event, "was destroyed") {
    OK(cuEventDestroy(event));
    FAILS(INVALID_HANDLE, cuEventQuery(event));
}

WRONG(event_of_other_context, "differ in context") {
    push_new_context();
    FAILS(INVALID_HANDLE, cuEventRecord(event, NULL));
}

WRONG(time_of_unrecorded_event, "never recorded") {
    FAILS(INVALID_HANDLE, cuEventElapsedTime(&milliseconds, event, event));
}

WRONG(time_of_untimed_event, "timing disabled") {
    OK(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    FAILS(INVALID_HANDLE, cuEventElapsedTime(&milliseconds, event, event));
}

static void begin(CUstream on) { OK(cuStreamBeginCapture(on, CU_STREAM_CAPTURE_MODE_GLOBAL)); }

static void expect_invalidated(void) {
    FAILS(STREAM_CAPTURE_INVALIDATED, cuMemsetD8Async(device, 0, 1, stream));
    FAILS(STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(stream, &graph));
}

static void begin_and_fork(void) {
    begin(stream);
    OK(cuEventRecord(event, stream));
    OK(cuStreamWaitEvent(other_stream, event, 0));
}

static void query_event(void) { FAILS(STREAM_CAPTURE_UNSUPPORTED, cuEventQuery(event)); }

WRONG(query_beside_global_capture, "capture mode prohibits") {
    begin(stream);
    on_other_thread(query_event);
    expect_invalidated();
}

/* The call is refused, and it spoils the capture. */
#define WRONG_IN_CAPTURE(name, violation, error, call) \
    WRONG(name, violation) {                           \
        begin(stream);                                 \
        FAILS(error, call);                            \
        expect_invalidated();                          \
    }
WRONG_IN_CAPTURE(allocation_in_capture, "prohibits", STREAM_CAPTURE_UNSUPPORTED, cuMemAlloc(&block, 1))
WRONG_IN_CAPTURE(free_in_capture, "prohibits", STREAM_CAPTURE_UNSUPPORTED, cuMemFree(device))
WRONG_IN_CAPTURE(wait_beside_capture, "prohibits", STREAM_CAPTURE_UNSUPPORTED,
                 cuStreamSynchronize(other_stream))
WRONG_IN_CAPTURE(wait_on_capture, "a wait or query", STREAM_CAPTURE_UNSUPPORTED, cuStreamQuery(stream))
WRONG_IN_CAPTURE(context_wait_in_capture, "a wait on", STREAM_CAPTURE_UNSUPPORTED, cuCtxSynchronize())
WRONG_IN_CAPTURE(pageable_copy_in_capture, "pageable", STREAM_CAPTURE_UNSUPPORTED,
                 cuMemcpyHtoDAsync(device, &block, 8, stream))
WRONG_IN_CAPTURE(ordered_allocation_in_capture, "cannot capture", STREAM_CAPTURE_UNSUPPORTED,
                 cuMemAllocAsync(&block, 1, stream))

WRONG(query_of_captured_event, "recorded in a capture") {
    begin_and_fork();
    FAILS(CAPTURED_EVENT, cuEventQuery(event));
    expect_invalidated();
}

WRONG(capture_waits_for_outside_work, "outside its capture") {
    OK(cuEventRecord(event, other_stream));
    begin(stream);
    FAILS(STREAM_CAPTURE_ISOLATION, cuStreamWaitEvent(stream, event, 0));
}

WRONG(legacy_stream_beside_capture, "legacy stream is used") {
    OK(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    begin(stream);
    FAILS(STREAM_CAPTURE_IMPLICIT, cuMemsetD8Async(device, 0, 1, NULL));
    expect_invalidated();
}

WRONG(capture_of_legacy_stream, "cannot be captured") {
    FAILS(STREAM_CAPTURE_UNSUPPORTED, cuStreamBeginCapture(NULL, CU_STREAM_CAPTURE_MODE_GLOBAL));
}

WRONG(second_begin, "already being captured") {
    begin(stream);
    FAILS(ILLEGAL_STATE, cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
}

WRONG(end_without_begin, "not being captured") { FAILS(ILLEGAL_STATE, cuStreamEndCapture(stream, &graph)); }

WRONG(destroyed_while_capturing, "still being captured") {
    begin(stream);
    OK(cuStreamDestroy(stream));
}

WRONG(merged_captures, "merge") {
    begin(stream);
    begin(other_stream);
    OK(cuEventRecord(event, stream));
    FAILS(STREAM_CAPTURE_MERGE, cuStreamWaitEvent(other_stream, event, 0));
}

WRONG(too_many_captured_streams, "at most") {
    begin_and_fork();
    do {
        OK(cuStreamCreate(&other_stream, CU_STREAM_NON_BLOCKING));
    } while (cuStreamWaitEvent(other_stream, event, 0) == CUDA_SUCCESS);
}

WRONG(unjoined_fork, "not been joined") {
    begin_and_fork();
    OK(cuMemsetD8Async(device, 0, 1, other_stream));
    FAILS(STREAM_CAPTURE_UNJOINED, cuStreamEndCapture(stream, &graph));
}

WRONG(end_on_forked_stream, "another stream began") {
    begin_and_fork();
    FAILS(STREAM_CAPTURE_UNMATCHED, cuStreamEndCapture(other_stream, &graph));
}

static void end_capture(void) {
    OK(cuCtxPushCurrent(primary));
    FAILS(STREAM_CAPTURE_WRONG_THREAD, cuStreamEndCapture(stream, &graph));
}

WRONG(end_on_other_thread, "another thread began") {
    begin(stream);
    on_other_thread(end_capture);
}

static void capture_a_fill(void) {
    begin(stream);
    OK(cuMemsetD8Async(device, 0, 1, stream));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiate(&executable, graph, 0));
}

WRONG(graph_of_freed_memory, "which is gone") {
    capture_a_fill();
    OK(cuMemFree(device));
    FAILS(INVALID_VALUE, cuGraphLaunch(executable, stream));
}

WRONG(graph_launch_in_capture, "a graph launch") {
    capture_a_fill();
    begin(stream);
    FAILS(STREAM_CAPTURE_UNSUPPORTED, cuGraphLaunch(executable, stream));
}

WRONG(graph_in_other_context, "another context") {
    capture_a_fill();
    push_new_context();
    FAILS(INVALID_VALUE, cuGraphLaunch(executable, NULL));
}

CASE(every_kind_of_leak_is_listed, BEFORE_INIT, NULL) {
    char text[1024] = "\n";
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&primary, 0));
    push_new_context();
    OK(cuMemAlloc(&device, 1));
    OK(cuMemHostAlloc((void **)&pinned, 1, 0));
    OK(cuMemHostRegister(text, 1, 0));
    OK(cuStreamCreate(&stream, 0));
    OK(cuEventCreate(&event, 0));
    kernel_of(KERNEL "() {}");
    capture_a_fill();
    EQUAL(9, gamboa_test_leaks(text + 1, sizeof text - 1));
    const char *kinds[] = {"\ncontext ", "\nmemory ", "\npinned ", "\nregistered ",
                           "\nstream ",  "\nevent ",  "\nmodule ", "\ngraph "};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) CHECK(strstr(text, kinds[i]));
}
