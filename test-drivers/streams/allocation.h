/* Allocating and freeing, in the current context or in the order of a stream. */
#pragma once
#include "core/memory.h"

int allocate(enum memory_kind kind, size_t size, struct allocation **allocation);

/* The live allocation of one of these kinds that starts at the address. */
int find_to_free(uintptr_t address, unsigned kinds, struct allocation **found);

int report_memory(size_t *available, size_t *total);
int allocate_in_order(size_t size, void *stream, struct allocation **allocation);
int free_in_order(uintptr_t address, void *stream);
