/* Measures an ELF file in memory. Needs no lock. */
#pragma once
#include <stddef.h>

/* The size that the image's own header gives it, or 0 if that is more than is available. */
size_t elf_size(const void *image, size_t available);
