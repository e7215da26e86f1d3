/* Questions about the process's own mappings, answered without touching a page. Needs no lock. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PAGE_BYTES = 4096 };

/* Cheap, but blind to permissions. */
bool host_is_mapped(uintptr_t address, size_t size);

/* How many bytes from `address` on can be read, or also written. */
size_t host_accessible_bytes(uintptr_t address, bool write);
