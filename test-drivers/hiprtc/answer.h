/* What the helper writes for a request, which is a recording: this head, then the log and its NUL,
   a NUL-terminated lowered name for each expression, and the code object. */
#pragma once
#include <hip/hiprtc.h>

struct answer_head {
    hiprtcResult result;
    size_t code_size;
};
