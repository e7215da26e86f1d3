/* Start-up, versions and errors. */
#include "entry.h"

_Thread_local int last_error;

int context_fault_status(enum fault fault) {
    if (fault == FAULT_ASSERT) return hipErrorAssert;
    return fault == FAULT_TRAP ? hipErrorLaunchFailure : hipErrorIllegalAddress;
}

int entry_begin(struct entry_point *entry) {
    int injected = call_begin(entry);
    if (injected == hipErrorIllegalAddress || injected == hipErrorLaunchTimeOut ||
        injected == hipErrorAssert || injected == hipErrorLaunchFailure) {
        domain_poison(&context_of_thread()->domain, injected);
    }
    return last_error = injected;
}

hipError_t hipInit(unsigned flags) {
    ENTER();
    REQUIRE(flags == 0);
    return hipSuccess;
}

static int get_version(int *version) {
    REQUIRE(version);
    *version = POSED_MAJOR == 5 ? 50221153 : 60342134;
    return hipSuccess;
}

hipError_t hipDriverGetVersion(int *version) {
    ENTER();
    return get_version(version);
}

hipError_t hipRuntimeGetVersion(int *version) {
    ENTER();
    return get_version(version);
}

#define COUNT_ONLY()                                                          \
    static struct entry_point entry = {.name = __func__, .infallible = true}; \
    LOCK_SCOPE();                                                             \
    call_begin(&entry)

hipError_t hipGetLastError(void) {
    COUNT_ONLY();
    int error = last_error;
    last_error = hipSuccess;
    return error;
}

hipError_t hipPeekAtLastError(void) {
    COUNT_ONLY();
    return last_error;
}

/* The Makefile takes the names from the header. Of two for one number, the first wins. */
static const char *name_of(hipError_t error) {
#define STATUS(name) if (error == name) return #name;
#include "hip_errors.inc"
    return error == hipSuccess ? "hipSuccess" : "hipErrorUnknown";
}

const char *hipGetErrorName(hipError_t error) {
    COUNT_ONLY();
    return name_of(error);
}

const char *hipGetErrorString(hipError_t error) {
    COUNT_ONLY();
    return name_of(error);
}
