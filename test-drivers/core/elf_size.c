#include "elf_size.h"

#include <elf.h>
#include <string.h>

/* The two tables of headers come last in what the vendors' linkers write. */
size_t elf_size(const void *image, size_t available) {
    Elf64_Ehdr header;
    if (available < sizeof header) return 0;
    memcpy(&header, image, sizeof header);
    if (header.e_shoff > available || header.e_phoff > available) return 0;
    size_t sections = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
    size_t segments = header.e_phoff + (size_t)header.e_phnum * header.e_phentsize;
    size_t size = sections > segments ? sections : segments;
    return size <= available ? size : 0;
}
