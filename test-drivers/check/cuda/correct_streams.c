/* A correct client: order, gates, polling, threads and capture. */
#include <unistd.h>

#include "fixture.h"

static void store(int index, int value, CUstream on) {
    OK(cuMemsetD32Async((CUdeviceptr)(pinned + index), value, 1, on));
}

CORRECT(a_wait_runs_only_what_it_depends_on) {
    memset(pinned, 0, BYTES);
    store(0, 1, other_stream);
    OK(cuStreamSynchronize(stream));
    EQUAL(0, pinned[0]);
    OK(cuEventRecord(event, other_stream));
    OK(cuStreamWaitEvent(stream, event, 0));
    store(1, 1, other_stream);
    OK(cuEventRecord(event, other_stream));
    OK(cuStreamSynchronize(stream));
    CHECK(pinned[0] == 1 && pinned[1] == 0);
}

CORRECT(the_legacy_stream_orders_blocking_streams_only) {
    CUstream blocking;
    OK(cuStreamCreate(&blocking, CU_STREAM_DEFAULT));
    memset(pinned, 0, BYTES);
    store(0, 1, CU_STREAM_PER_THREAD);
    store(1, 1, stream);
    store(2, 1, NULL);
    store(3, 1, blocking);
    OK(cuStreamSynchronize(blocking));
    CHECK(pinned[0] && !pinned[1] && pinned[2] && pinned[3]);
    OK(cuStreamDestroy(blocking));
}

static void expect_own_default_stream(void) {
    OK(cuCtxPushCurrent(primary));
    EQUAL(0, gamboa_test_pending(CU_STREAM_PER_THREAD));
}

CORRECT(each_thread_has_its_own_default_stream) {
    store(0, 1, CU_STREAM_PER_THREAD);
    EQUAL(1, gamboa_test_pending(CU_STREAM_PER_THREAD));
    on_other_thread(expect_own_default_stream);
}

CORRECT(polling_completes_on_the_second_look_unless_gated) {
    store(0, 1, stream);
    FAILS(NOT_READY, cuStreamQuery(stream));
    OK(cuStreamQuery(stream));
    gamboa_test_hold(stream);
    OK(cuEventRecord(event, stream));
    for (int i = 0; i < 5; i++) FAILS(NOT_READY, cuEventQuery(event));
    gamboa_test_release(stream);
    OK(cuEventQuery(event));
}

static void *await_stream(void *unused) {
    OK(cuCtxPushCurrent(primary));
    OK(cuStreamSynchronize(stream));
    return unused;
}

CORRECT(a_gate_blocks_its_waiters_and_nobody_else) {
    pinned[0] = 0;
    gamboa_test_hold(other_stream);
    OK(cuEventRecord(event, other_stream));
    OK(cuStreamWaitEvent(stream, event, 0));
    store(0, 1, stream);
    pthread_t waiter;
    EQUAL(0, pthread_create(&waiter, NULL, await_stream, NULL));
    while (!gamboa_test_blocked_threads()) usleep(100);
    OK(cuMemcpyDtoH(pinned + 1, device, 4));
    EQUAL(0, pinned[0]);
    gamboa_test_release(other_stream);
    pthread_join(waiter, NULL);
    EQUAL(1, pinned[0]);
}

CORRECT(a_destroyed_stream_still_finishes) {
    CUstream doomed;
    OK(cuStreamCreate(&doomed, CU_STREAM_NON_BLOCKING));
    gamboa_test_hold(doomed);
    store(0, 4, doomed);
    OK(cuStreamDestroy(doomed));
    gamboa_test_release(doomed);
    OK(cuCtxSynchronize());
    EQUAL(4, pinned[0]);
}

CORRECT(elapsed_time_needs_completion) {
    CUevent end;
    float milliseconds;
    OK(cuEventCreate(&end, 0));
    OK(cuEventRecord(event, stream));
    OK(cuEventSynchronize(event));
    usleep(2000);
    OK(cuEventRecord(end, stream));
    FAILS(NOT_READY, cuEventElapsedTime(&milliseconds, event, end));
    OK(cuEventSynchronize(end));
    OK(cuEventElapsedTime(&milliseconds, event, end));
    CHECK(milliseconds >= 2);
    OK(cuEventDestroy(end));
}

enum { THREADS = 4, ROUNDS = 200 };

static void *launch_and_wait(void *function) {
    CUstream own;
    OK(cuCtxPushCurrent(primary));
    OK(cuStreamCreate(&own, CU_STREAM_NON_BLOCKING));
    for (int round = 0; round < ROUNDS; round++) {
        CUstream on = round % 2 ? own : stream;
        OK(cuLaunchKernel(function, 2, 1, 1, 32, 1, 1, 0, on, (void *[]){&device}, NULL));
        OK(cuStreamSynchronize(on));
    }
    OK(cuStreamDestroy(own));
    return NULL;
}

CORRECT(threads_share_streams_kernels_and_memory) {
    CUfunction function = kernel_of(KERNEL "(int *sum) { __shared__ int s[32]; s[threadIdx.x] = 1;"
                                           "__syncthreads(); atomicAdd(sum, s[31 - threadIdx.x]); }");
    OK(cuMemsetD32(device, 0, 1));
    OK(cuCtxSynchronize());
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, launch_and_wait, function);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    EQUAL(THREADS * ROUNDS * 64, read_int(device));
}

CORRECT(a_graph_replays_a_fork_and_join) {
    CUfunction function = kernel_of(KERNEL "(int *x) { ++*x; }");
    CUgraph graph;
    CUgraphExec executable;
    CUstreamCaptureStatus status;
    pinned[0] = 0;
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(LAUNCH(function, 1, 1, 0, &pinned));
    OK(cuEventRecord(event, stream));
    OK(cuStreamWaitEvent(other_stream, event, 0));
    OK(cuStreamIsCapturing(other_stream, &status));
    EQUAL(CU_STREAM_CAPTURE_STATUS_ACTIVE, status);
    OK(cuMemcpyHtoDAsync(device, pinned, 4, other_stream));
    OK(cuEventRecord(event, other_stream));
    OK(cuStreamWaitEvent(stream, event, 0));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiate(&executable, graph, 0));
    OK(cuGraphDestroy(graph));
    for (int i = 0; i < 3; i++) OK(cuGraphLaunch(executable, i ? stream : other_stream));
    OK(cuGraphExecDestroy(executable));
    EQUAL(3, read_int(device));
}

static void query(void) { OK(cuEventQuery(event)); }

static void query_relaxed(void) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    OK(cuThreadExchangeStreamCaptureMode(&mode));
    EQUAL(CU_STREAM_CAPTURE_MODE_GLOBAL, mode);
    query();
}

static void during_capture(CUstreamCaptureMode mode, void (*body)(void)) {
    CUgraph graph;
    OK(cuStreamBeginCapture(stream, mode));
    on_other_thread(body);
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphDestroy(graph));
}

CORRECT(capture_modes_permit_unsafe_calls) {
    during_capture(CU_STREAM_CAPTURE_MODE_GLOBAL, query_relaxed);
    during_capture(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, query);
}
