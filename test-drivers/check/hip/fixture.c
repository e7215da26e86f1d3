#include "fixture.h"

#include <dlfcn.h>
#include <sys/mman.h>

hipStream_t stream;
hipModule_t module;
int *device, *pinned;

void fixture_set_up(void) {
    OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    OK(hipMalloc((void **)&device, BYTES));
    OK(hipHostMalloc((void **)&pinned, BYTES, 0));
}

void fixture_tear_down(void) {
    OK(hipDeviceSynchronize());
    if (module) OK(hipModuleUnload(module));
    OK(hipHostFree(pinned));
    OK(hipFree(device));
    OK(hipStreamDestroy(stream));
}

hipFunction_t kernel_named(const char *name) {
    hipFunction_t function;
    if (!module) OK(hipModuleLoadData(&module, compile(kernels_source, "gfx90a").bytes));
    OK(hipModuleGetFunction(&function, module, name));
    return function;
}

int read_int(const int *address) {
    int value;
    OK(hipMemcpyAsync(&value, address, sizeof value, hipMemcpyDefault, stream));
    return value;
}

int *registered_page(unsigned flags) {
    int *page = map_pages(BYTES, PROT_READ | PROT_WRITE);
    OK(hipHostRegister(page, BYTES, flags));
    return page;
}

void *old_symbol(const char *name) {
    void *library = dlopen(BUILD "/hip-old/libamdhip64.so.5", RTLD_NOW);
    CHECK(library);
    return dlsym(library, name);
}
