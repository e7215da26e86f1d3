/* Stands in for the C library while jextract parses, so that the output does not depend on the
 * machine. Every 64-bit type is a long long, which has that width on Windows too. */
#pragma once

typedef unsigned long long size_t;
typedef long long ptrdiff_t;

#define NULL ((void *)0)
