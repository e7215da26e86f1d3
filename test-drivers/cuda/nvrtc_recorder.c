/* libnvrtc.so.13: forwards every call to the real NVRTC, and records each compilation under the
   PTX and the cubin that it produced. */
#include <dlfcn.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "core/heap.h"
#include "core/pose.h"
#include "core/recording.h"
#include "image_key.h"

struct program {
    nvrtcProgram handle;
    struct text inputs; /* source and headers, as the start of a recording */
    bool as_if_cached;
    struct program *next;
};

static pthread_mutex_t programs_lock = PTHREAD_MUTEX_INITIALIZER;
static struct program *programs;
static void *real_library;

static void open_real_library(void) {
    const char *chosen = getenv("GAMBOA_TEST_REAL_NVRTC");
    real_library = dlopen(chosen && *chosen ? chosen : REAL_NVRTC, RTLD_NOW | RTLD_LOCAL);
    if (!real_library) fprintf(stderr, "NVRTC recorder: %s\n", dlerror());
}

static void *real_symbol(const char *name) {
    static pthread_once_t opened = PTHREAD_ONCE_INIT;
    pthread_once(&opened, open_real_library);
    return real_library ? dlsym(real_library, name) : NULL;
}

#define REAL(name, ...)                                               \
    ({                                                                \
        __typeof__(name) *real = real_symbol(#name);                  \
        real ? real(__VA_ARGS__) : NVRTC_ERROR_INTERNAL_ERROR;        \
    })

#define FORWARD(name, parameters, ...) \
    nvrtcResult name parameters { return REAL(name, __VA_ARGS__); }

FORWARD(nvrtcGetNumSupportedArchs, (int *count), count)
FORWARD(nvrtcGetSupportedArchs, (int *architectures), architectures)
FORWARD(nvrtcGetPTXSize, (nvrtcProgram program, size_t *size), program, size)
FORWARD(nvrtcGetPTX, (nvrtcProgram program, char *out), program, out)
FORWARD(nvrtcGetCUBINSize, (nvrtcProgram program, size_t *size), program, size)
FORWARD(nvrtcGetCUBIN, (nvrtcProgram program, char *out), program, out)
FORWARD(nvrtcGetLTOIRSize, (nvrtcProgram program, size_t *size), program, size)
FORWARD(nvrtcGetLTOIR, (nvrtcProgram program, char *out), program, out)
FORWARD(nvrtcGetOptiXIRSize, (nvrtcProgram program, size_t *size), program, size)
FORWARD(nvrtcGetOptiXIR, (nvrtcProgram program, char *out), program, out)
FORWARD(nvrtcGetProgramLogSize, (nvrtcProgram program, size_t *size), program, size)
FORWARD(nvrtcAddNameExpression, (nvrtcProgram program, const char *name), program, name)
FORWARD(nvrtcGetLoweredName, (nvrtcProgram program, const char *name, const char **lowered), program,
        name, lowered)
FORWARD(nvrtcGetPCHHeapSize, (size_t *size), size)
FORWARD(nvrtcSetPCHHeapSize, (size_t size), size)
FORWARD(nvrtcGetPCHCreateStatus, (nvrtcProgram program), program)
FORWARD(nvrtcGetPCHHeapSizeRequired, (nvrtcProgram program, size_t *size), program, size)
FORWARD(nvrtcSetFlowCallback, (nvrtcProgram program, int (*callback)(void *, void *), void *payload),
        program, callback, payload)

nvrtcResult nvrtcVersion(int *major, int *minor) {
    nvrtcResult result = REAL(nvrtcVersion, major, minor);
    if (!result && posing_as("nvrtc-11")) *major = 11, *minor = 8;
    return result;
}

static bool has_option(int count, const char *const *options, const char *part) {
    for (int i = 0; i < count; i++) {
        if (strstr(options[i], part)) return true;
    }
    return false;
}

const char *nvrtcGetErrorString(nvrtcResult result) {
    __typeof__(nvrtcGetErrorString) *real = real_symbol("nvrtcGetErrorString");
    return real ? real(result) : "the recorder could not load the real NVRTC";
}

/* The link that points to the program, or to NULL. Needs programs_lock. */
static struct program **link_to(nvrtcProgram handle) {
    struct program **link = &programs;
    while (*link && (*link)->handle != handle) link = &(*link)->next;
    return link;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *handle, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names) {
    nvrtcResult result =
        REAL(nvrtcCreateProgram, handle, source, name, header_count, headers, header_names);
    if (result) return result;
    struct program *program = heap_zeroed(sizeof *program);
    program->handle = *handle;
    recording_add(&program->inputs, FIELD_SOURCE, source);
    for (int i = 0; i < header_count; i++) {
        recording_add(&program->inputs, FIELD_HEADER_NAME, header_names[i]);
        recording_add(&program->inputs, FIELD_HEADER, headers[i]);
    }
    pthread_mutex_lock(&programs_lock);
    program->next = programs;
    programs = program;
    pthread_mutex_unlock(&programs_lock);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *handle) {
    /* Forgotten first, since another thread may get the same handle once it is destroyed. */
    pthread_mutex_lock(&programs_lock);
    struct program **link = link_to(handle ? *handle : NULL), *program = *link;
    if (program) {
        *link = program->next;
        text_free(&program->inputs);
        free(program);
    }
    pthread_mutex_unlock(&programs_lock);
    return REAL(nvrtcDestroyProgram, handle);
}

static bool save_under_images(nvrtcProgram handle, struct text *recording) {
    size_t ptx_size = 0, cubin_bytes = 0;
    if (nvrtcGetPTXSize(handle, &ptx_size) || ptx_size <= 1) return true; /* nothing to load */
    char *ptx = heap_zeroed(ptx_size + 1);
    nvrtcGetPTX(handle, ptx);
    recording_add(recording, FIELD_METADATA, ptx);
    bool saved = recording_save(recording, image_key_of_ptx(ptx, strlen(ptx)));
    free(ptx);

    if (nvrtcGetCUBINSize(handle, &cubin_bytes) || !cubin_bytes) return saved;
    char *cubin = heap_zeroed(cubin_bytes);
    nvrtcGetCUBIN(handle, cubin);
    saved &= recording_save(recording, image_key_of_cubin(cubin, elf_size(cubin, cubin_bytes)));
    free(cubin);
    return saved;
}

/* From 12.9 on, beside a real driver, NVRTC keeps its results in the driver's cache. */
static bool may_use_cache(int count, const char *const *options) {
    int major = 0, minor = 0;
    nvrtcVersion(&major, &minor);
    return major * 100 + minor >= 1209 && !has_option(count, options, "-no-cache");
}

/* A cached result has nothing of what ptxas said, which comes last. */
nvrtcResult nvrtcGetProgramLog(nvrtcProgram handle, char *out) {
    nvrtcResult result = REAL(nvrtcGetProgramLog, handle, out);
    pthread_mutex_lock(&programs_lock);
    struct program *program = *link_to(handle);
    char *lost = !result && program && program->as_if_cached ? strstr(out, "ptxas ") : NULL;
    if (lost) *lost = '\0';
    pthread_mutex_unlock(&programs_lock);
    return result;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram handle, int count, const char *const *options) {
    const char *all[count + 1];
    for (int i = 0; i < count; i++) all[i] = options[i];
    all[count] = "-std=c++03";
    bool is_old = posing_as("nvrtc-11") && !has_option(count, options, "-std");
    nvrtcResult result = REAL(nvrtcCompileProgram, handle, count + is_old, all);
    if (result) return result;
    SCOPED_TEXT(recording);
    pthread_mutex_lock(&programs_lock);
    struct program *program = *link_to(handle);
    if (program) {
        text_append(&recording, program->inputs.bytes, program->inputs.length);
        program->as_if_cached = may_use_cache(count, options);
    }
    pthread_mutex_unlock(&programs_lock);
    if (!recording.length) return NVRTC_SUCCESS;

    for (int i = 0; i < count; i++) recording_add(&recording, FIELD_OPTION, options[i]);
    if (save_under_images(handle, &recording)) return NVRTC_SUCCESS;
    perror("NVRTC recorder: cannot write to the cache");
    return NVRTC_ERROR_INTERNAL_ERROR;
}
