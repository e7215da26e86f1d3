#include "fixture.h"

#include <stdio.h>

hsa_agent_t cpu, gpu, other_gpu;
hsa_queue_t *queue;
hsa_signal_t done, other;
int *device, *pinned;
char *kernarg;
_Atomic int queue_error;
hsa_executable_t executable;
hsa_code_object_reader_t reader;
struct binary code;

static hsa_status_t sort_agent(hsa_agent_t agent, void *unused) {
    (void)unused;
    char name[64];
    OK(hsa_agent_get_info(agent, HSA_AGENT_INFO_NAME, name));
    *(!strcmp(name, "gfx90a") ? &gpu : !strcmp(name, "gfx942") ? &other_gpu : &cpu) = agent;
    return HSA_STATUS_SUCCESS;
}

struct search {
    unsigned flags;
    bool allocates;
    hsa_amd_memory_pool_t found;
};

static hsa_status_t try_pool(hsa_amd_memory_pool_t pool, void *data) {
    struct search *search = data, seen;
    OK(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &seen.flags));
    OK(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED,
                                    &seen.allocates));
    search->found = pool;
    bool fits = seen.flags == search->flags && seen.allocates == search->allocates;
    return fits ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

hsa_amd_memory_pool_t pool_with(hsa_agent_t agent, unsigned flags, bool allocates) {
    struct search search = {flags, allocates, {0}};
    EQUAL(HSA_STATUS_INFO_BREAK, hsa_amd_agent_iterate_memory_pools(agent, try_pool, &search));
    return search.found;
}

void *allocate(hsa_agent_t agent, unsigned flags) {
    void *block;
    OK(hsa_amd_memory_pool_allocate(pool_with(agent, flags, true), BYTES, 0, &block));
    return block;
}

hsa_amd_pointer_info_t info_of(const void *pointer) {
    hsa_amd_pointer_info_t info = {.size = sizeof info};
    OK(hsa_amd_pointer_info(pointer, &info, NULL, NULL, NULL));
    return info;
}

static void note_error(hsa_status_t status, hsa_queue_t *source, void *data) {
    CHECK(source == queue && data == &queue);
    queue_error = status;
}

void fixture_set_up(void) {
    OK(hsa_init());
    OK(hsa_iterate_agents(sort_agent, NULL));
    OK(hsa_queue_create(gpu, 1, HSA_QUEUE_TYPE_MULTI, note_error, &queue, UINT32_MAX, UINT32_MAX, &queue));
    OK(hsa_signal_create(1, 0, NULL, &done));
    OK(hsa_signal_create(1, 0, NULL, &other));
    device = allocate(gpu, COARSE);
    OK(hsa_amd_agents_allow_access(1, &gpu, NULL, pinned = allocate(cpu, FINE)));
    OK(hsa_amd_agents_allow_access(1, &gpu, NULL, kernarg = allocate(cpu, FINE | KERNARG)));
    memset(pinned, 0, BYTES);
}

/* The runtime stays up, as its end would hide every leak. */
void fixture_tear_down(void) {
    OK(hsa_queue_destroy(queue));
    if (executable.handle) OK(hsa_executable_destroy(executable));
    if (reader.handle) OK(hsa_code_object_reader_destroy(reader));
    OK(hsa_amd_memory_pool_free(kernarg));
    OK(hsa_amd_memory_pool_free(pinned));
    OK(hsa_amd_memory_pool_free(device));
    OK(hsa_signal_destroy(other));
    OK(hsa_signal_destroy(done));
}

hsa_signal_value_t await(hsa_signal_t signal) {
    hsa_signal_value_t value;
    do {
        value = hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX,
                                          HSA_WAIT_STATE_BLOCKED);
    } while (value >= 1);
    return value;
}

hsa_status_t load(struct binary binary) {
    if (!executable.handle) {
        OK(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
                                     &executable));
    }
    OK(hsa_code_object_reader_create_from_memory(binary.bytes, binary.size, &reader));
    return hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL);
}

hsa_kernel_dispatch_packet_t dispatch_of(const char *name) {
    static int blocks;
    if (!code.bytes) {
        OK(load(code = compile(kernels_source, "gfx90a")));
        OK(hsa_executable_freeze(executable, NULL));
    }
    hsa_kernel_dispatch_packet_t packet = {
        .header = HSA_PACKET_TYPE_KERNEL_DISPATCH | FENCES(SYSTEM, SYSTEM), .setup = 1,
        .workgroup_size_x = 1, .workgroup_size_y = 1, .workgroup_size_z = 1,
        .grid_size_x = 1, .grid_size_y = 1, .grid_size_z = 1,
        .kernarg_address = memset(kernarg + 512 * blocks++, 0, 512), .completion_signal = done};
    char descriptor[32];
    hsa_executable_symbol_t symbol;
    snprintf(descriptor, sizeof descriptor, "%s.kd", name);
    OK(hsa_executable_get_symbol_by_name(executable, descriptor, &gpu, &symbol));
    OK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                                      &packet.kernel_object));
    OK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE,
                                      &packet.group_segment_size));
    OK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE,
                                      &packet.private_segment_size));
    return packet;
}

hsa_kernel_dispatch_packet_t store_of(int *to, int value) {
    hsa_kernel_dispatch_packet_t packet = dispatch_of("store");
    memcpy(mempcpy(packet.kernarg_address, &to, sizeof to), &value, sizeof value);
    return packet;
}

/* The hidden part is laid out as code object version 5 prescribes, not by the driver's reading. */
hsa_kernel_dispatch_packet_t scale_of_pinned(void) {
    struct {
        int *data;
        char factor;
        struct scale_extra extra;
        uint32_t groups[3];
        uint16_t group_size[3];
        char zeros[46];
        uint16_t dimensions;
        char more_zeros[54];
        uint32_t dynamic_bytes;
    } arguments = {pinned, 2, {1, pinned + 8}, {2, 1, 1}, {4, 1, 1}, "", 1, "", 16};
    hsa_kernel_dispatch_packet_t packet = dispatch_of("scale");
    memcpy(packet.kernarg_address, &arguments, sizeof arguments);
    packet.grid_size_x = 8;
    packet.workgroup_size_x = 4;
    packet.group_segment_size += 16;
    return packet;
}

hsa_barrier_and_packet_t barrier_after(hsa_signal_t signal) {
    return (hsa_barrier_and_packet_t){.header = HSA_PACKET_TYPE_BARRIER_AND | FENCES(SYSTEM, SYSTEM),
                                      .dep_signal[3] = signal, .completion_signal = done};
}

void publish(uint64_t index, const void *packet) {
    uint32_t *slot = (uint32_t *)queue->base_address + index % queue->size * 16, head;
    memcpy(slot + 1, (const char *)packet + 4, 60);
    memcpy(&head, packet, sizeof head);
    __atomic_store_n(slot, head, __ATOMIC_RELEASE);
    hsa_signal_store_screlease(queue->doorbell_signal, index);
}

void submit(const void *packet) {
    uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
    while (index - hsa_queue_load_read_index_scacquire(queue) >= queue->size) continue;
    publish(index, packet);
}
