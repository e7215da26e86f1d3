/* Counts calls of entry points and fails the chosen one. */
#pragma once
#include <stdbool.h>

/* Each entry point owns one of these as a static. */
struct entry_point {
    const char *name;
    bool infallible; /* returns no status, so a failure of "any call" passes it by */
    long calls;
    struct entry_point *next;
};

/* Counts the call. Returns the status to fail it with, or 0. */
int call_begin(struct entry_point *entry);

long calls_counted(const char *name);
void calls_arm_failure(const char *name, long skip, int status);
bool calls_failure_armed(void);
