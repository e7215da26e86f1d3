/* A wrong HSA client: calls on memory, signals and executables. */
#include <sys/mman.h>

#include "fixture.h"

static void *block;
static uint64_t word;

#define REFUSED(name, violation, error, call) \
    WRONG(name, violation) { FAILS(error, call); }
#define BAD(name, violation, call) REFUSED(name, violation, INVALID_ARGUMENT, call)

/* The last step is the wrong one; it need not fail. */
#define STEPS(name, violation, ...) \
    WRONG(name, violation) { __VA_ARGS__; }

CASE(shut_down_without_init, BEFORE_INIT, "not initialized") { FAILS(NOT_INITIALIZED, hsa_shut_down()); }

REFUSED(wild_agent, "no agent", INVALID_AGENT, hsa_agent_get_info((hsa_agent_t){8}, 0, &word))
REFUSED(wild_isa, "no ISA", INVALID_ISA, hsa_isa_get_info_alt((hsa_isa_t){8}, 0, &word))
REFUSED(wild_pool, "no pool", INVALID_MEMORY_POOL,
        hsa_amd_memory_pool_get_info((hsa_amd_memory_pool_t){8}, 0, &word))
BAD(unknown_attribute, "lacks attribute", hsa_agent_get_info(gpu, 0x9999, &word))
REFUSED(queue_on_cpu, "is a CPU", INVALID_AGENT, hsa_queue_create(cpu, 64, 0, NULL, NULL, 0, 0, &queue))
BAD(odd_queue_size, "popcount(size)", hsa_queue_create(gpu, 100, 0, NULL, NULL, 0, 0, &queue))
BAD(repeated_consumer, "== count", hsa_signal_create(0, 2, (hsa_agent_t[]){gpu, gpu}, &done))

BAD(empty_allocation, "size > 0", hsa_amd_memory_pool_allocate(pool_with(gpu, COARSE, true), 0, 0, &block))
REFUSED(pool_by_flags_alone, "allows no allocation", INVALID_ALLOCATION,
        hsa_amd_memory_pool_allocate(pool_with(gpu, COARSE, false), 1, 0, &block))
BAD(free_of_unknown, "not allocated", hsa_amd_memory_pool_free(&word))
BAD(free_of_interior, "does not start", hsa_amd_memory_pool_free(device + 1))
BAD(access_for_cpu, "may never access", hsa_amd_agents_allow_access(1, &cpu, NULL, device))
BAD(access_to_interior, "not the start", hsa_amd_agents_allow_access(1, &gpu, NULL, pinned + 1))
BAD(pointer_info_without_size, "info->size",
    hsa_amd_pointer_info(device, &(hsa_amd_pointer_info_t){0}, NULL, NULL, NULL))
REFUSED(lock_to_device_pool, "not the CPU's", INVALID_MEMORY_POOL,
        hsa_amd_memory_lock_to_pool(&word, 8, NULL, 0, pool_with(gpu, COARSE, true), 0, &block))
STEPS(lock_inaccessible, "not mapped", hsa_amd_memory_lock(map_pages(BYTES, PROT_NONE), 8, NULL, 0, &block))

#define LOCK_WORD() OK(hsa_amd_memory_lock(&word, sizeof word, NULL, 0, &block))
STEPS(unlock_by_agent_address, "not the host's address", LOCK_WORD(); hsa_amd_memory_unlock(block))
STEPS(copy_by_host_address, "address of a lock", LOCK_WORD(); COPY(device, &word, done))
STEPS(unlock_under_copy, "still used", LOCK_WORD(); COPY(device, block, done); hsa_amd_memory_unlock(&word))
STEPS(free_under_copy, "still used", COPY(device, pinned, done); hsa_amd_memory_pool_free(device))

BAD(copy_without_access, "out of reach", COPY(device, allocate(cpu, FINE), done))
BAD(copy_of_device_memory_by_cpu, "agent CPU",
    hsa_amd_memory_async_copy(device, cpu, pinned, cpu, 4, 0, NULL, done))
BAD(upload_names_only_the_gpu, "CPU agent for its host side",
    hsa_amd_memory_async_copy(device, gpu, pinned, gpu, 4, 0, NULL, done))
BAD(upload_names_its_agents_backwards, "CPU agent for its host side",
    hsa_amd_memory_async_copy(device, cpu, pinned, gpu, 4, 0, NULL, done))
STEPS(cpu_copies_by_agent_address, "device's address of a lock", LOCK_WORD();
      hsa_amd_memory_async_copy(pinned, cpu, block, cpu, 4, 0, NULL, done))
STEPS(lock_of_pool_memory, "from a pool", hsa_amd_memory_lock(pinned, 4, NULL, 0, &block))
BAD(copy_without_signal, "completion.handle", COPY(device, pinned, (hsa_signal_t){0}))
BAD(copy_overlaps, "overlap", COPY(device, device, done))
BAD(empty_copy, "empty copy", hsa_amd_memory_async_copy(device, gpu, pinned, cpu, 0, 0, NULL, done))
REFUSED(fill_counted_in_bytes, "runs past the end", INVALID_ALLOCATION, hsa_amd_memory_fill(device, 0, BYTES))
BAD(misaligned_fill, "% sizeof value", hsa_amd_memory_fill((char *)device + 1, 0, 1))

#define RECTANGLE(pitch, width, layers)                                                          \
    hsa_amd_memory_async_copy_rect(&(hsa_pitched_ptr_t){device, pitch, 0}, &(hsa_dim3_t){0},     \
                                   &(hsa_pitched_ptr_t){pinned, 8, 0}, &(hsa_dim3_t){0},         \
                                   &(hsa_dim3_t){width, 2, layers}, gpu, hsaHostToDevice, 0, NULL, done)
BAD(odd_pitch, "% 4", RECTANGLE(6, 4, 1))
BAD(short_pitch, "<= memory->pitch", RECTANGLE(4, 8, 1))
BAD(two_layers, "one layer", RECTANGLE(8, 4, 2))

WRONG(access_list_replaced_under_copy, "out of reach") {
    OK(COPY(device, pinned, done));
    OK(hsa_amd_agents_allow_access(1, &other_gpu, NULL, pinned));
    EQUAL(-1, await(done));
}

#define COPY_AFTER_OTHER() OK(hsa_amd_memory_async_copy(device, gpu, pinned, cpu, 4, 1, &other, done))
STEPS(copy_awaits_later_copy, "can deadlock", COPY_AFTER_OTHER(); COPY(device, pinned, other))
STEPS(signal_destroyed_under_copy, "still used", COPY_AFTER_OTHER(); hsa_signal_destroy(other))
STEPS(signal_reused_early, "reused before", COPY_AFTER_OTHER(); hsa_signal_store_relaxed(done, 1))
STEPS(signal_reset_early, "still waits", COPY_AFTER_OTHER(); hsa_signal_store_relaxed(other, 0);
      hsa_signal_store_relaxed(other, 1); EQUAL(0, await(done)))
STEPS(signal_skips_zero, "below 0", COPY_AFTER_OTHER(); hsa_signal_subtract_relaxed(other, 2); await(done))
STEPS(signal_not_raised, "not raised", hsa_signal_store_relaxed(done, 0); COPY(device, pinned, done);
      while (!hsa_signal_load_relaxed(done)) continue)
STEPS(signal_used_after_destroy, "was destroyed", hsa_signal_destroy(done); hsa_signal_load_relaxed(done))
STEPS(doorbell_read, "only takes stores", hsa_signal_load_relaxed(queue->doorbell_signal))
STEPS(unknown_condition, "no condition", hsa_signal_wait_relaxed(done, 7, 0, 0, HSA_WAIT_STATE_ACTIVE))

#define COPY_TIME() hsa_amd_profiling_get_async_copy_time(done, &(hsa_amd_profiling_async_copy_time_t){0})
STEPS(time_too_early, "not done", COPY(device, pinned, done); COPY_TIME())
STEPS(time_without_profiling, "profiled copy", COPY(device, pinned, done); await(done); COPY_TIME())
STEPS(copy_timed_as_dispatch, "profiled packet", hsa_amd_profiling_async_copy_enable(true);
      COPY(device, pinned, done); await(done);
      hsa_amd_profiling_get_dispatch_time(gpu, done, &(hsa_amd_profiling_dispatch_time_t){0}))

STEPS(load_after_freeze, "already frozen", dispatch_of("store"); load(code))
STEPS(second_code_object, "one code object", load(code = compile(kernels_source, "gfx90a")); load(code))
STEPS(reader_ends_first, "outlive its executables", dispatch_of("store");
      hsa_code_object_reader_destroy(reader))
STEPS(bytes_end_first, "did not outlive", dispatch_of("store"); hsa_executable_destroy(executable);
      code.bytes[0] = 0; hsa_code_object_reader_destroy(reader))
