#include "control.h"

#include <dlfcn.h>

#include "calls.h"
#include "lock.h"
#include "transfer.h"
#include "vendor.h"
#include "violation.h"

#define CONTROL() \
    LOCK_SCOPE(); \
    call_set_name(__func__)

/* Asks the loader, so it is called without the lock. */
static bool names_an_export(const char *name) {
    static const char anchor = 0;
    Dl_info self;
    if (!name) return true;
    void *library = dladdr(&anchor, &self) ? dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
    if (!library) return false;
    bool found = dlsym(library, name) != NULL;
    dlclose(library);
    return found;
}

int gamboa_test_violations(char *text, size_t capacity) {
    CONTROL();
    return violations_take(text, capacity);
}

int gamboa_test_leaks(char *text, size_t capacity) {
    CONTROL();
    return objects_list_leaks(text, capacity);
}

void gamboa_test_hold(void *stream) {
    CONTROL();
    vendor_hold(stream);
}

void gamboa_test_release(void *stream) {
    CONTROL();
    vendor_release(stream);
}

long gamboa_test_pending(void *stream) {
    CONTROL();
    return vendor_pending(stream);
}

long gamboa_test_calls(const char *name) {
    bool known = names_an_export(name);
    CONTROL();
    if (!known) violation(0, "%s is not an exported name", name);
    return calls_counted(name);
}

void gamboa_test_fail(const char *name, long skip, int status) {
    bool known = names_an_export(name);
    CONTROL();
    if (!known) violation(0, "%s is not an exported name", name);
    calls_arm_failure(name, skip, status);
}

int gamboa_test_failure_armed(void) {
    CONTROL();
    return calls_failure_armed();
}

void gamboa_test_corrupt_copies(int on) {
    CONTROL();
    transfer_settings.corrupt = on;
}

void gamboa_test_defer_pageable(int on) {
    CONTROL();
    transfer_settings.defer_pageable = on;
}

int gamboa_test_blocked_threads(void) {
    CONTROL();
    return lock_sleepers();
}

int gamboa_test_context_depth(void) {
    CONTROL();
    return vendor_context_depth();
}

void gamboa_test_recover(void) {
    CONTROL();
    vendor_recover();
}
