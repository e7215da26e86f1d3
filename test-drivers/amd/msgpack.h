/* As much of MessagePack as a code object's metadata needs. Reads nothing past `end`. No lock. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* A position before a value. The zero position stands for a missing or damaged one. */
struct packed {
    const unsigned char *at, *end;
};

struct packed packed_member(struct packed map, const char *key);
struct packed packed_element(struct packed array, uint64_t index);

/* A number, a boolean or the length of an array; 0 for anything else. */
uint64_t packed_number(struct packed value);

/* A copy to free; empty for anything but a string. */
char *packed_string(struct packed value);
