#include "calls.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "violation.h"

static struct entry_point *called;

static struct {
    char name[96]; /* empty for any entry point */
    long skip;
    int status;
} failure;

static bool variable_is(const char *variable, const char *name) {
    const char *value = getenv(variable);
    return value && !strcmp(value, name);
}

/* Variables, not controls, because the process that they end is some test's grandchild. */
static void crash_or_hang_if_asked(const char *name) {
    if (variable_is("GAMBOA_TEST_CRASH_IN", name)) raise(SIGSEGV);
    while (variable_is("GAMBOA_TEST_HANG_IN", name)) pause();
}

static void give_up(int signal) { _exit(128 + signal); }

/* As a statically linked LLVM does in the middle of a build, which goes on for a while. */
static void take_signals_if_asked(const char *name) {
    if (!variable_is("GAMBOA_TEST_TAKE_SIGNALS_IN", name)) return;
    signal(SIGSEGV, give_up);
    signal(SIGFPE, give_up);
    usleep(50000);
}

int call_begin(struct entry_point *entry) {
    call_set_name(entry->name);
    if (entry->calls++ == 0) {
        entry->next = called;
        called = entry;
        crash_or_hang_if_asked(entry->name);
    }
    if (entry->calls <= 2) take_signals_if_asked(entry->name);
    bool chosen = *failure.name ? !strcmp(failure.name, entry->name) : !entry->infallible;
    if (!failure.status || !chosen) return 0;
    if (failure.skip-- > 0) return 0;
    int status = failure.status;
    failure.status = 0;
    return status;
}

long calls_counted(const char *name) {
    long total = 0;
    for (struct entry_point *entry = called; entry; entry = entry->next) {
        if (!name || !strcmp(name, entry->name)) total += entry->calls;
    }
    return total;
}

void calls_arm_failure(const char *name, long skip, int status) {
    snprintf(failure.name, sizeof failure.name, "%s", name ? name : "");
    failure.skip = skip;
    failure.status = status;
}

bool calls_failure_armed(void) { return failure.status != 0; }
