/* What the entry points of every driver are written with. */
#pragma once
#include "calls.h"
#include "lock.h"
#include "violation.h"

/* HIP replaces this, to remember the status as the thread's last error. */
#define RETURN(status) return (status)

#define TRY(expression)           \
    do {                          \
        int tried = (expression); \
        if (tried) RETURN(tried); \
    } while (0)

/* An argument that no correct client passes. The driver defines BAD_ARGUMENT. */
#define REQUIRE(condition) \
    TRY((condition) ? 0 : violation(BAD_ARGUMENT, "bad argument: expected %s", #condition))
