/* Each case runs in a process of its own, on a fresh driver. */
#pragma once
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/control.h"

enum start { WITH_FIXTURE, BEFORE_INIT };

void case_register(const char *name, void (*body)(void), enum start start, const char *violation);
void case_fail(const char *file, int line, const char *what, long actual) __attribute__((noreturn));

#define CASE(name, start, violation)                                 \
    static void name(void);                                          \
    __attribute__((constructor)) static void register_##name(void) { \
        case_register(#name, name, start, violation);                \
    }                                                                \
    static void name(void)

/* Passes if it ends with no violation, and with no leak once the fixture is gone. */
#define CORRECT(name) CASE(name, WITH_FIXTURE, NULL)

/* Passes if it ends with exactly one violation, which holds this text. */
#define WRONG(name, violation) CASE(name, WITH_FIXTURE, violation)

#define EQUAL(expected, expression)                                                   \
    do {                                                                              \
        long actual = (long)(expression);                                             \
        if (actual != (long)(expected)) case_fail(__FILE__, __LINE__, #expression, actual); \
    } while (0)
#define CHECK(condition) EQUAL(true, !!(condition))
#define OK(call) EQUAL(0, call)

enum { BYTES = 4096, INTS = BYTES / sizeof(int) };

/* Each driver's fixture supplies these. */
void fixture_set_up(void);
void fixture_tear_down(void);

void *map_pages(size_t size, int protection);
bool host_can_read(uintptr_t address);
void on_other_thread(void (*body)(void));

struct binary {
    char *bytes;
    size_t size;
};

#define KERNEL "extern \"C\" __global__ void k"
