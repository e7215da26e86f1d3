/* Images for the cases, from the recording NVRTC and the real libnvfatbin. */
#include <dlfcn.h>
#include <nvrtc.h>
#include <stdio.h>

#include "fixture.h"

struct compiled compile_with(const char *source, const char *const *options) {
    static const char *const header = "#define FROM_HEADER 7\n", *const name = "folder/header.h";
    int count = 0;
    while (options[count]) count++;
    nvrtcProgram program;
    OK(nvrtcCreateProgram(&program, source, "case.cu", 1, &header, &name));
    nvrtcResult result = nvrtcCompileProgram(program, count, options);
    if (result) {
        size_t size;
        OK(nvrtcGetProgramLogSize(program, &size));
        char *log = malloc(size);
        OK(nvrtcGetProgramLog(program, log));
        case_fail(__FILE__, __LINE__, log, result);
    }
    struct compiled out;
    OK(nvrtcGetPTXSize(program, &out.ptx.size));
    OK(nvrtcGetPTX(program, out.ptx.bytes = malloc(out.ptx.size)));
    OK(nvrtcGetCUBINSize(program, &out.cubin.size));
    OK(nvrtcGetCUBIN(program, out.cubin.bytes = malloc(out.cubin.size + 1)));
    OK(nvrtcDestroyProgram(&program));
    return out;
}

struct compiled compile(const char *source) {
    return compile_with(source, (const char *[]){"-arch=sm_90", "-default-device", NULL});
}

CUfunction kernel_of(const char *source) {
    CUfunction function;
    OK(cuModuleLoadData(&module, compile(source).cubin.bytes));
    OK(cuModuleGetFunction(&function, module, "k"));
    return function;
}

/* The toolchain has this library without its header. */
struct binary pack_fatbin(struct binary content, bool is_ptx, bool compress) {
    void *library = dlopen(CUDA_LIB "/libnvfatbin.so.13", RTLD_NOW), *handle;
    CHECK(library);
    int (*create)(void **, const char **, size_t) = dlsym(library, "nvFatbinCreate");
    int (*add_ptx)(void *, const char *, size_t, const char *, const char *, const char *) =
        dlsym(library, "nvFatbinAddPTX");
    int (*add_cubin)(void *, const void *, size_t, const char *, const char *) =
        dlsym(library, "nvFatbinAddCubin");
    int (*get_size)(void *, size_t *) = dlsym(library, "nvFatbinSize");
    int (*get)(void *, void *) = dlsym(library, "nvFatbinGet");

    OK(create(&handle, (const char *[]){compress ? "-compress-all" : "-compress=false"}, 1));
    OK(is_ptx ? add_ptx(handle, content.bytes, content.size, "90", "case", "")
              : add_cubin(handle, content.bytes, content.size, "90", "case"));
    struct binary fatbin;
    OK(get_size(handle, &fatbin.size));
    OK(get(handle, fatbin.bytes = malloc(fatbin.size)));
    return fatbin;
}
