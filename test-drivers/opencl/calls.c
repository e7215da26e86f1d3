#include "calls.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { MAX_ENTRY_POINTS = 128, STICKY = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local const char *running = "";
static atomic_bool poisoned;
static atomic_int fault;
static char log_text[1 << 14];
static int log_count;

static struct {
    const char *name;
    long calls;
} counts[MAX_ENTRY_POINTS];

static struct {
    char name[64]; /* empty for any entry point */
    long skip;
    cl_int status;
} failure;

/* How NVIDIA's driver reports a kernel's fault, and then goes on to answer any call but a release. */
static bool is_fault(const char *name, cl_int status) {
    bool waits = !strcmp(name, "clFinish") || !strcmp(name, "clWaitForEvents");
    return status == CL_INVALID_COMMAND_QUEUE || status == -9999 || (waits && status == CL_OUT_OF_RESOURCES);
}

cl_int call_begin(const char *name) {
    running = name;
    pthread_mutex_lock(&lock);
    int at = 0;
    while (counts[at].name && counts[at].name != name) at++;
    counts[at].name = name;
    counts[at].calls++;
    cl_int status = CL_SUCCESS;
    if (failure.status && (!*failure.name || !strcmp(failure.name, name)) && failure.skip-- == 0) {
        status = failure.status;
        failure.status = CL_SUCCESS;
    }
    if (status == STICKY) poisoned = true;
    if (is_fault(name, status)) fault = status;
    pthread_mutex_unlock(&lock);
    return fault && !strstr(name, "Release") ? fault : status;
}

bool commands_have_failed(void) { return poisoned; }

cl_int violation(cl_int status, const char *rule) {
    pthread_mutex_lock(&lock);
    size_t used = strlen(log_text);
    snprintf(log_text + used, sizeof log_text - used, "%s: %s\n", running, rule);
    log_count++;
    pthread_mutex_unlock(&lock);
    return status;
}

long gamboa_test_calls(const char *name) {
    long total = 0;
    pthread_mutex_lock(&lock);
    for (int at = 0; counts[at].name; at++) {
        if (!name || !strcmp(name, counts[at].name)) total += counts[at].calls;
    }
    pthread_mutex_unlock(&lock);
    return total;
}

void gamboa_test_fail(const char *name, long skip, int status) {
    pthread_mutex_lock(&lock);
    snprintf(failure.name, sizeof failure.name, "%s", name ? name : "");
    failure.skip = skip;
    failure.status = status;
    pthread_mutex_unlock(&lock);
}

int gamboa_test_failure_armed(void) {
    pthread_mutex_lock(&lock);
    bool armed = failure.status != CL_SUCCESS;
    pthread_mutex_unlock(&lock);
    return armed;
}

void gamboa_test_recover(void) {
    poisoned = false;
    fault = CL_SUCCESS;
}

int gamboa_test_violations(char *text, size_t capacity) {
    pthread_mutex_lock(&lock);
    if (text) snprintf(text, capacity, "%s", log_text);
    int count = log_count;
    log_count = 0;
    *log_text = '\0';
    pthread_mutex_unlock(&lock);
    return count;
}

/* OpenCL has no current context. */
int gamboa_test_context_depth(void) { return 0; }
