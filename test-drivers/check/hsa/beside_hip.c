/* HSA and HIP in one process, used correctly and wrongly. */
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <sys/mman.h>

#include "fixture.h"

#define HIP(name) ((__typeof__(name) *)dlsym(dlopen(BUILD "/hip/libamdhip64.so.6", RTLD_NOW), #name))

CORRECT(agents_are_hip_devices_in_another_order) {
    char uuid[21], name[64] = "";
    uint32_t node, domain, address;
    hipUUID in_hip;
    hsa_isa_t isa;
    OK(hsa_agent_get_info(other_gpu, HSA_AGENT_INFO_NODE, &node));
    OK(hsa_agent_get_info(other_gpu, (int)HSA_AMD_AGENT_INFO_UUID, uuid));
    OK(hsa_agent_get_info(other_gpu, (int)HSA_AMD_AGENT_INFO_DOMAIN, &domain));
    OK(hsa_agent_get_info(other_gpu, (int)HSA_AMD_AGENT_INFO_BDFID, &address));
    OK(HIP(hipDeviceGetUuid)(&in_hip, 1));
    CHECK(node == 1 && domain == 1 && address == 0xc310 && !memcmp(uuid + 4, in_hip.bytes, 16));
    OK(hsa_agent_get_info(other_gpu, HSA_AGENT_INFO_ISA, &isa));
    OK(hsa_isa_get_info_alt(isa, HSA_ISA_INFO_NAME, name));
    OK(strcmp(name, "amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-"));
}

CORRECT(memory_from_hip_works_in_hsa) {
    int *host = map_pages(BYTES, PROT_READ | PROT_WRITE);
    void *blocks[4];
    OK(HIP(hipMalloc)(&blocks[0], 4));
    OK(HIP(hipHostMalloc)(&blocks[1], 4, 0));
    OK(HIP(hipMallocManaged)(&blocks[2], 4, hipMemAttachGlobal));
    OK(HIP(hipHostRegister)(host, BYTES, 0));
    blocks[3] = info_of(host).agentBaseAddress;
    EQUAL(gpu.handle, info_of(blocks[0]).agentOwner.handle);
    for (int i = 0; i < 4; i++) {
        hsa_kernel_dispatch_packet_t packet = store_of(blocks[i], i + 1);
        submit(&packet);
        OK(hsa_amd_memory_async_copy(pinned, cpu, blocks[i], gpu, 4, 1, &done, other));
        EQUAL(0, await(other));
        EQUAL(i + 1, *pinned);
        hsa_signal_store_relaxed(done, 1);
        hsa_signal_store_relaxed(other, 1);
    }
    OK(HIP(hipFree)(blocks[0]));
    OK(HIP(hipHostFree)(blocks[1]));
    OK(HIP(hipFree)(blocks[2]));
    OK(HIP(hipHostUnregister)(host));
}

WRONG(hip_copies_memory_from_hsa, "is HSA's") {
    CHECK(HIP(hipMemcpy)(pinned, "abc", 4, hipMemcpyDefault));
}

WRONG(hip_frees_memory_from_hsa, "not for this call") { CHECK(HIP(hipFree)(device)); }

WRONG(hip_frees_memory_under_hsa_copy, "still used by queued work") {
    void *block;
    OK(HIP(hipMalloc)(&block, 4));
    OK(COPY(block, pinned, done));
    OK(HIP(hipFree)(block));
}
