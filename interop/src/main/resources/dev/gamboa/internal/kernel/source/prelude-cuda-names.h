// Gives C's words their meaning in OpenCL C. This comes last, since the other parts use them as C++ does.
#define half gamboa_half
#define intptr_t gamboa_long
#define uintptr_t ulong
#ifndef __LP64__
#define long long long
#endif
#ifdef GAMBOA_CHAR_IS_UNSIGNED
#define char gamboa_char
#endif
