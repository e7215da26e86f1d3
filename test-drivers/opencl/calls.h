/* Counts calls, fails the chosen one, and logs broken rules. */
#pragma once
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>

#include "core/pose.h"

/* The ICD loader's function of this name. */
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

/* The first line of a wrapper that returns a status. */
#define ENTER() TRY(call_begin(__func__))

#define TRY(expression)               \
    do {                              \
        cl_int status_ = (expression); \
        if (status_) return status_;  \
    } while (0)

/* The same for a wrapper that returns an object, and its status through `error`. */
#define TRY_CREATE(expression)           \
    do {                                 \
        cl_int status_ = (expression);   \
        if (status_) {                   \
            if (error) *error = status_; \
            return NULL;                 \
        }                                \
    } while (0)

/* Returns the status to fail this call with, or CL_SUCCESS. */
cl_int call_begin(const char *name);

/* Whether the sticky status has been injected, after which every command counts as failed. */
bool commands_have_failed(void);

/* Logs a broken rule, and returns `status`. */
cl_int violation(cl_int status, const char *rule);

long gamboa_test_calls(const char *name);
void gamboa_test_fail(const char *name, long skip, int status);
int gamboa_test_failure_armed(void);
void gamboa_test_recover(void);
int gamboa_test_violations(char *text, size_t capacity);
int gamboa_test_context_depth(void);
