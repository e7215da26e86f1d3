#include "kernels.h"

#include <hip/hiprtc.h>
#include <stdio.h>

const char *const kernels_source =
    "struct Extra { int offset; int *sum; };\n"
    "extern \"C\" __global__ void scale(int *data, char factor, Extra extra) {\n"
    "    __shared__ int fixed[64];\n"
    "    extern __shared__ int dynamic[];\n"
    "    int *mine = data + blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    fixed[threadIdx.x] = *mine;\n"
    "    dynamic[threadIdx.x] = factor;\n"
    "    __syncthreads();\n"
    "    int other = blockDim.x - 1 - threadIdx.x;\n"
    "    *mine = fixed[other] * dynamic[other] + extra.offset;\n"
    "    atomicAdd(extra.sum, *mine);\n"
    "}\n"
    "extern \"C\" __global__ void __launch_bounds__(64) store(int *to, int value) { *to = value; }\n"
    "extern \"C\" __global__ void speak() { printf(\"\"); printf(\"%s\", \"\"); }\n"
    "extern \"C\" __global__ void follow(int **pointer) { **pointer = 1; }\n"
    "extern \"C\" __global__ void spill(int i) { volatile int own[99]; own[i] = i; }\n"
    "extern \"C\" __global__ void stop() { __builtin_trap(); }\n";

struct binary compile(const char *source, const char *target) {
    char option[64];
    snprintf(option, sizeof option, "--offload-arch=%s", target);
    hiprtcProgram program;
    OK(hiprtcCreateProgram(&program, source, "case.hip", 0, NULL, NULL));
    hiprtcResult result = hiprtcCompileProgram(program, 1, (const char *[]){option});
    if (result) {
        size_t size;
        OK(hiprtcGetProgramLogSize(program, &size));
        char *log = calloc(1, size + 1);
        OK(hiprtcGetProgramLog(program, log));
        case_fail(__FILE__, __LINE__, log, result);
    }
    struct binary code;
    OK(hiprtcGetCodeSize(program, &code.size));
    OK(hiprtcGetCode(program, code.bytes = malloc(code.size)));
    OK(hiprtcDestroyProgram(&program));
    return code;
}

struct binary bundle_of_kernels(void) {
    const char *names[] = {"host-x86_64-unknown-linux", "hipv4-amdgcn-amd-amdhsa--gfx942",
                           "hipv4-amdgcn-amd-amdhsa--gfx90a"};
    struct binary parts[] = {{"", 0}, compile(kernels_source, "gfx942"), compile(kernels_source, "gfx90a")};
    struct binary bundle = {calloc(1, BYTES + parts[1].size + parts[2].size), BYTES};
    char *at = mempcpy(stpcpy(bundle.bytes, "__CLANG_OFFLOAD_BUNDLE__"), &(uint64_t){3}, 8);
    for (int i = 0; i < 3; i++) {
        uint64_t entry[] = {bundle.size, parts[i].size, strlen(names[i])};
        at = stpcpy(mempcpy(at, entry, sizeof entry), names[i]);
        memcpy(bundle.bytes + bundle.size, parts[i].bytes, parts[i].size);
        bundle.size += parts[i].size;
    }
    return bundle;
}
