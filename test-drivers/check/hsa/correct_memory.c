/* A correct HSA client: start-up and memory. */
#include <sys/mman.h>

#include "fixture.h"

CASE(only_the_last_shut_down_ends_objects, BEFORE_INIT, NULL) {
    const char *text;
    OK(hsa_status_string((hsa_status_t)HSA_STATUS_ERROR_MEMORY_FAULT, &text));
    CHECK(strstr(text, "HSA_STATUS_ERROR_MEMORY_FAULT"));
    fixture_set_up();
    OK(COPY(device, pinned, done));
    OK(hsa_init());
    OK(hsa_shut_down());
    EQUAL(6, gamboa_test_leaks(NULL, 0));
    OK(hsa_shut_down());
    EQUAL(0, gamboa_test_leaks(NULL, 0));
    fixture_set_up();
    OK(COPY(device, pinned, done));
    EQUAL(0, await(done));
}

CORRECT(fill_counts_words_and_peers_copy) {
    int *far = allocate(other_gpu, COARSE), value;
    OK(hsa_amd_memory_fill(device, 0x01020304, INTS));
    OK(hsa_amd_agents_allow_access(1, &gpu, NULL, far));
    OK(hsa_amd_agents_allow_access(1, &other_gpu, NULL, device));
    OK(hsa_amd_memory_async_copy(far, other_gpu, device + INTS - 1, gpu, 4, 0, NULL, done));
    EQUAL(0, await(done));
    OK(hsa_memory_copy(&value, far, sizeof value));
    EQUAL(0x01020304, value);
    OK(hsa_amd_memory_pool_free(far));
}

CORRECT(peers_can_be_ruled_out) {
    hsa_amd_memory_pool_access_t access;
    setenv("GAMBOA_TEST_NO_PEERS", "1", 1);
    OK(hsa_amd_agent_memory_pool_get_info(other_gpu, pool_with(gpu, COARSE, true),
                                          HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, &access));
    EQUAL(HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED, access);
}

CORRECT(overlapping_locks_and_a_rectangle) {
    int *host = map_pages(BYTES, PROT_READ | PROT_WRITE);
    void *whole, *part;
    OK(hsa_amd_memory_lock(host, BYTES, NULL, 0, &whole));
    OK(hsa_amd_memory_lock_to_pool(host + 4, 16, &gpu, 1, pool_with(cpu, FINE, true), 0, &part));
    EQUAL(whole, info_of(host).agentBaseAddress);
    EQUAL(host + 4, info_of(part).hostBaseAddress);
    OK(hsa_amd_memory_async_copy_rect(&(hsa_pitched_ptr_t){part, 8, 0}, &(hsa_dim3_t){4, 0, 0},
                                      &(hsa_pitched_ptr_t){pinned, 4, 0}, &(hsa_dim3_t){0, 0, 0},
                                      &(hsa_dim3_t){4, 2, 1}, gpu, hsaHostToDevice, 0, NULL, done));
    pinned[1] = 6;
    EQUAL(0, await(done));
    EQUAL(6, host[7]);
    OK(hsa_amd_memory_unlock(host));
    OK(hsa_amd_memory_unlock(host + 4));
    EQUAL(HSA_EXT_POINTER_TYPE_UNKNOWN, info_of(host).type);
}
