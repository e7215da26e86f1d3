/* The keys under which the recorder files a compilation and the driver finds it again. */
#pragma once
#include "core/cache.h"

/* Ignores comments and white space, which packing into a fatbin changes. */
digest image_key_of_ptx(const char *ptx, size_t length);

/* The size that a cubin's own header gives it, or 0 if that is more than is available. */
size_t cubin_size(const void *cubin, size_t available);
digest image_key_of_cubin(const void *cubin, size_t size);
