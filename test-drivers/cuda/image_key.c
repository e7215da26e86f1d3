#include "image_key.h"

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

digest image_key_of_cubin(const void *cubin, size_t size) {
    return digest_add(DIGEST_START, cubin, size);
}
