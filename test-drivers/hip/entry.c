/* Start-up, versions and errors. */
#include "entry.h"

static _Thread_local int last_error;

/* In HIP 7, a fault on any device fails every later call. */
static int process_fault(void) {
    for (int device = 0; is_hip_7() && device < DEVICE_COUNT; device++) {
        int status = context_of_device(device)->domain.sticky_status;
        if (status) return status;
    }
    return hipSuccess;
}

/* HIP 7 keeps an error until it is read. Before, every call overwrote it. */
int entry_end(int status) {
    if (process_fault()) status = process_fault();
    if (!is_hip_7() || (status && status != hipErrorNotReady)) last_error = status;
    return status;
}

int context_fault_status(enum fault fault) {
    if (is_hip_7() && fault == FAULT_TRAP) return hipErrorInvalidKernelFile;
    if (fault == FAULT_ASSERT) return hipErrorAssert;
    return fault == FAULT_TRAP ? hipErrorLaunchFailure : hipErrorIllegalAddress;
}

int entry_begin(struct entry_point *entry) {
    int injected = call_begin(entry);
    if (injected == hipErrorIllegalAddress || injected == hipErrorLaunchTimeOut ||
        injected == hipErrorAssert || injected == hipErrorLaunchFailure) {
        domain_poison(&context_of_thread()->domain, injected);
    }
    return entry_end(injected);
}

hipError_t hipInit(unsigned flags) {
    ENTER();
    REQUIRE(flags == 0);
    return hipSuccess;
}

static int get_version(int *version) {
    REQUIRE(version);
    *version = POSED_MAJOR == 5 ? 50221153 : is_hip_7() ? 70253211 : posing_as("hip-6.4") ? 60443484 : 60342134;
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
    int error = process_fault() ? process_fault() : last_error;
    last_error = hipSuccess;
    return error;
}

hipError_t hipPeekAtLastError(void) {
    COUNT_ONLY();
    return process_fault() ? process_fault() : last_error;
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
