/* A correct HSA client: packets, signals and their order. */
#include <sched.h>

#include "fixture.h"

static const hsa_signal_t none;

static void submit_store(int value, int header_bits, hsa_signal_t completion) {
    hsa_kernel_dispatch_packet_t packet = store_of(pinned, value);
    packet.header |= header_bits;
    packet.completion_signal = completion;
    submit(&packet);
}

static void submit_barrier(hsa_signal_t dependency, int header_bits, hsa_signal_t completion) {
    hsa_barrier_and_packet_t packet = barrier_after(dependency);
    packet.header |= header_bits;
    packet.completion_signal = completion;
    submit(&packet);
}

CORRECT(dispatch_with_hidden_arguments_runs_late) {
    hsa_kernel_dispatch_packet_t packet = scale_of_pinned();
    submit(&packet);
    for (int i = 0; i < 8; i++) pinned[i] = i;
    EQUAL(1, hsa_queue_load_read_index_relaxed(queue));
    EQUAL(1, hsa_signal_wait_relaxed(done, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX, HSA_WAIT_STATE_ACTIVE));
    EQUAL(0, pinned[8]);
    EQUAL(0, await(done));
    EQUAL(7, pinned[0]);
    EQUAL(64, pinned[8]);
}

CORRECT(packets_without_the_barrier_bit_run_backwards) {
    submit_store(1, 0, none);
    submit_store(2, 0, none);
    submit_barrier(none, BARRIER_BIT, done);
    EQUAL(0, await(done));
    EQUAL(1, *pinned);
}

CORRECT(the_barrier_bit_orders_only_what_is_before_it) {
    submit_store(1, 0, none);
    submit_store(2, BARRIER_BIT, other);
    submit_barrier(none, 0, done);
    EQUAL(0, await(done));
    EQUAL(1, *pinned);
    while (hsa_signal_load_scacquire(other)) continue;
    EQUAL(2, *pinned);
}

static void *await_done(void *unused) { return (void)unused, (void *)await(done); }

static void blocks_until(void (*release)(void)) {
    pthread_t thread;
    OK(pthread_create(&thread, NULL, await_done, NULL));
    while (!gamboa_test_blocked_threads()) sched_yield();
    EQUAL(0, *pinned);
    EQUAL(2, gamboa_test_pending(queue));
    release();
    pthread_join(thread, NULL);
    EQUAL(3, *pinned);
}

static void lower_other(void) { hsa_signal_subtract_screlease(other, 1); }
static void open_gate(void) { gamboa_test_release(queue); }
static void copy_for_other(void) { OK(COPY(device, pinned, other)); }

CORRECT(barrier_waits_for_the_host) {
    submit_barrier(other, 0, none);
    submit_store(3, 0, done);
    blocks_until(lower_other);
}

CORRECT(barrier_waits_for_a_later_copy) {
    submit_barrier(other, 0, none);
    submit_store(3, 0, done);
    blocks_until(copy_for_other);
}

CORRECT(gate_holds_the_queue) {
    gamboa_test_hold(queue);
    submit_store(3, 0, done);
    blocks_until(open_gate);
}

CORRECT(barrier_or_needs_one_signal_and_a_wait_times_out) {
    hsa_signal_t second;
    OK(hsa_signal_create(1, 0, NULL, &second));
    hsa_barrier_and_packet_t packet = barrier_after(other);
    packet.header = HSA_PACKET_TYPE_BARRIER_OR;
    packet.dep_signal[0] = second;
    submit(&packet);
    for (int i = 0; i < 2; i++) {
        EQUAL(1, hsa_signal_wait_relaxed(done, HSA_SIGNAL_CONDITION_EQ, 0, 100000, HSA_WAIT_STATE_ACTIVE));
    }
    hsa_signal_silent_store_screlease(second, 0);
    EQUAL(0, await(done));
    OK(hsa_signal_destroy(second));
}

CORRECT(unpublished_slot_holds_up_later_ones) {
    hsa_barrier_and_packet_t first = barrier_after(none), second = first;
    first.completion_signal = none;
    EQUAL(0, hsa_queue_cas_write_index_relaxed(queue, 0, 2));
    publish(1, &second);
    EQUAL(0, gamboa_test_pending(queue));
    publish(0, &first);
    EQUAL(0, await(done));
}

static void *produce(void *unused) {
    for (int i = 0; i < 500; i++) {
        hsa_signal_add_relaxed(done, 1);
        submit_barrier(none, BARRIER_BIT, done);
    }
    return unused;
}

CORRECT(producers_share_a_small_ring) {
    pthread_t threads[3];
    EQUAL(64, queue->size);
    for (int i = 0; i < 3; i++) OK(pthread_create(&threads[i], NULL, produce, NULL));
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    hsa_signal_subtract_relaxed(done, 1);
    EQUAL(0, await(done));
    EQUAL(1500, hsa_queue_load_read_index_relaxed(queue));
}

CORRECT(copy_after_dispatch_with_times) {
    hsa_amd_profiling_dispatch_time_t dispatch;
    hsa_amd_profiling_async_copy_time_t copy;
    OK(hsa_amd_profiling_set_profiler_enabled(queue, 1));
    OK(hsa_amd_profiling_async_copy_enable(true));
    submit_store(4, 0, other);
    OK(hsa_amd_memory_async_copy(pinned + 1, gpu, pinned, cpu, 4, 1, &other, done));
    EQUAL(0, await(done));
    EQUAL(4, pinned[1]);
    OK(hsa_amd_profiling_get_dispatch_time(gpu, other, &dispatch));
    OK(hsa_amd_profiling_get_async_copy_time(done, &copy));
    CHECK(dispatch.start < dispatch.end && dispatch.end <= copy.start && copy.start <= copy.end);
}

CORRECT(a_waiting_copy_holds_up_later_ones) {
    hsa_signal_t first;
    OK(hsa_signal_create(1, 0, NULL, &first));
    OK(hsa_amd_memory_async_copy(device, gpu, pinned, cpu, 4, 1, &other, first));
    OK(COPY(device + 1, pinned, done));
    for (int i = 0; i < 2; i++) {
        EQUAL(1, hsa_signal_wait_relaxed(done, HSA_SIGNAL_CONDITION_EQ, 0, 100000, HSA_WAIT_STATE_ACTIVE));
    }
    lower_other();
    EQUAL(0, await(done));
    OK(hsa_signal_destroy(first));
}

CORRECT(trap_fails_the_queue_and_what_depends_on_it) {
    hsa_kernel_dispatch_packet_t packet = dispatch_of("stop");
    submit(&packet);
    OK(hsa_amd_memory_async_copy(device, gpu, pinned, cpu, 4, 1, &done, other));
    EQUAL(-1, await(other));
    FAILS(EXCEPTION, queue_error);
    gamboa_test_recover();
    hsa_signal_store_relaxed(done, 1);
    submit_store(1, 0, done);
    EQUAL(0, await(done));
}

CORRECT(injected_failures) {
    gamboa_test_fail(NULL, 0, HSA_STATUS_ERROR);
    hsa_signal_load_relaxed(done);
    EQUAL(HSA_STATUS_ERROR, COPY(device, pinned, done));
    gamboa_test_fail("hsa_signal_store_screlease", 0, HSA_STATUS_ERROR_MEMORY_FAULT);
    submit_barrier(none, 0, done);
    EQUAL(-1, await(done));
    FAILS(MEMORY_FAULT, queue_error);
}

CORRECT(images_that_do_not_load) {
    struct binary cut = compile(kernels_source, "gfx90a");
    cut.size--;
    struct binary images[] = {cut, bundle_of_kernels(), compile(kernels_source, "gfx942")};
    for (int i = 0; i < 3; i++) {
        EQUAL(i < 2 ? HSA_STATUS_ERROR_INVALID_CODE_OBJECT : HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS,
              load(images[i]));
        OK(hsa_code_object_reader_destroy(reader));
    }
    hsa_executable_symbol_t symbol;
    dispatch_of("store");
    FAILS(INVALID_SYMBOL_NAME, hsa_executable_get_symbol_by_name(executable, "store", &gpu, &symbol));
}
