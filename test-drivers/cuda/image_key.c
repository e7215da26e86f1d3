#include "image_key.h"

#include <elf.h>
#include <string.h>

digest image_key_of_ptx(const char *ptx, size_t length) {
    digest key = DIGEST_START;
    for (size_t at = 0; at < length; at++) {
        if (ptx[at] == '/' && at + 1 < length && ptx[at + 1] == '/') {
            while (at < length && ptx[at] != '\n') at++;
        } else if (!strchr(" \t\r\n", ptx[at])) {
            key = digest_add(key, ptx + at, 1);
        }
    }
    return key;
}

/* The two tables of headers come last in a cubin. */
size_t cubin_size(const void *cubin, size_t available) {
    Elf64_Ehdr header;
    if (available < sizeof header) return 0;
    memcpy(&header, cubin, sizeof header);
    if (header.e_shoff > available || header.e_phoff > available) return 0;
    size_t sections = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
    size_t segments = header.e_phoff + (size_t)header.e_phnum * header.e_phentsize;
    size_t size = sections > segments ? sections : segments;
    return size <= available ? size : 0;
}

digest image_key_of_cubin(const void *cubin, size_t size) {
    return digest_add(DIGEST_START, cubin, size);
}
