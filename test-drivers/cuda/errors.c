/* Names of statuses. The Makefile takes them from the header. */
#include "entry.h"

static const struct status {
    CUresult code;
    const char *name, *text;
} statuses[] = {
    {CUDA_SUCCESS, "CUDA_SUCCESS", "no error"},
#include "cuda_errors.inc"
};

static const struct status *find(CUresult code) {
    static const struct status unknown;
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++) {
        if (statuses[i].code == code) return &statuses[i];
    }
    return &unknown;
}

CUresult cuGetErrorName(CUresult code, const char **name) {
    ENTER_BEFORE_INIT();
    REQUIRE(name);
    *name = find(code)->name;
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult code, const char **text) {
    ENTER_BEFORE_INIT();
    REQUIRE(text);
    *text = find(code)->text;
    return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
