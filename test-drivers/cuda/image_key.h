/* The keys under which the recorder files a compilation and the driver finds it again. */
#pragma once
#include "core/cache.h"
#include "core/elf_size.h"

/* Ignores comments and white space, which packing into a fatbin changes. */
digest image_key_of_ptx(const char *ptx, size_t length);

digest image_key_of_cubin(const void *cubin, size_t size);
