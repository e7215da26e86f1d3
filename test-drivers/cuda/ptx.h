/* Reads the declarations of PTX that NVRTC wrote. Needs no lock. */
#pragma once
#include "core/signature.h"

struct ptx {
    int version; /* 74 for 7.4 */
    int target;  /* 90 for sm_90 */
    char *unresolved_function; /* one that is declared, defined nowhere and not built in */
    struct program_interface interface;
};

void ptx_parse(const char *text, struct ptx *ptx);
void ptx_free(struct ptx *ptx);
