/* The kind of driver or card that a test has asked for, in the variable GAMBOA_TEST_POSE. */
#pragma once
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static inline bool posing_as(const char *name) {
    const char *pose = getenv("GAMBOA_TEST_POSE");
    return pose && !strcmp(pose, name);
}
