/* Start-up, shut-down and questions about the system. */
#include "entry.h"

#include <string.h>

#include "core/vendor.h"
#include "engine.h"
#include "fault.h"

struct domain runtime;
static int initializations;

int entry_require_init(void) {
    if (initializations) return HSA_STATUS_SUCCESS;
    return violation(HSA_STATUS_ERROR_NOT_INITIALIZED, "the runtime is not initialized");
}

void entry_begin_infallible(struct entry_point *entry) {
    int injected = call_begin(entry);
    if (injected) engines_fail_queues(injected);
}

int unknown_attribute(int attribute) {
    return violation(BAD_ARGUMENT, "the test driver lacks attribute %#x", attribute);
}

/* HSA has nothing current. */
int vendor_context_depth(void) { return 0; }

/* The header gives these two no prototype. */
hsa_status_t hsa_init(void), hsa_shut_down(void);

hsa_status_t hsa_init(void) {
    ENTER_BEFORE_INIT();
    initializations++;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_shut_down(void) {
    ENTER();
    if (--initializations) return HSA_STATUS_SUCCESS;
    engines_stop();
    faults_clear();
    faults_forget_handlers();
    objects_retire_owned_by(&runtime);
    lock_announce_change();
    return HSA_STATUS_SUCCESS;
}

/* Like the real ones, each string begins with the name. The Makefile takes those from the headers. */
hsa_status_t hsa_status_string(hsa_status_t status, const char **text) {
    ENTER_BEFORE_INIT();
    REQUIRE(text);
#define STATUS(name) case name: *text = #name ": from the test driver."; return HSA_STATUS_SUCCESS;
    switch ((int)status) {
#include "hsa_errors.inc"
    default: return BAD_ARGUMENT;
    }
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void *value) {
    ENTER();
    REQUIRE(value);
    switch (attribute) {
        ANSWER(HSA_SYSTEM_INFO_VERSION_MAJOR, uint16_t, 1);
        ANSWER(HSA_SYSTEM_INFO_VERSION_MINOR, uint16_t, 14);
        ANSWER(HSA_SYSTEM_INFO_TIMESTAMP, uint64_t, ticks_now());
        ANSWER(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, uint64_t, TICKS_PER_SECOND);
        ANSWER(HSA_SYSTEM_INFO_SIGNAL_MAX_WAIT, uint64_t, UINT64_MAX);
        ANSWER(HSA_SYSTEM_INFO_ENDIANNESS, hsa_endianness_t, HSA_ENDIANNESS_LITTLE);
        ANSWER(HSA_SYSTEM_INFO_MACHINE_MODEL, hsa_machine_model_t, HSA_MACHINE_MODEL_LARGE);
        ANSWER(HSA_AMD_SYSTEM_INFO_BUILD_VERSION, const char *, "test driver");
        ANSWER(HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED, bool, false);
        ANSWER(HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT, bool, false);
        ANSWER(HSA_AMD_SYSTEM_INFO_XNACK_ENABLED, bool, false);
        ANSWER(HSA_AMD_SYSTEM_INFO_EXT_VERSION_MAJOR, uint16_t, HSA_AMD_INTERFACE_VERSION_MAJOR);
        ANSWER(HSA_AMD_SYSTEM_INFO_EXT_VERSION_MINOR, uint16_t, HSA_AMD_INTERFACE_VERSION_MINOR);
    default: return unknown_attribute(attribute);
    }
}
