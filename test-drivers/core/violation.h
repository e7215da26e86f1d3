/* The log of broken rules. */
#pragma once
#include <stddef.h>

/* Sets the name under which this thread's violations are logged. */
void call_set_name(const char *name);

/* Logs one line under the name of the running entry point. Returns `status`, so that a check
   reads `return violation(SOME_ERROR, ...)`. */
int violation(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

int violations_take(char *text, size_t capacity);
