// Puts a warning into the build log, unless its branch is switched off.
#define GAMBOA_PRAGMA(text) _Pragma(#text)
#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#define GAMBOA_WARNING(text) GAMBOA_PRAGMA(message(text))
#else
#define GAMBOA_WARNING(text) GAMBOA_PRAGMA(GCC warning text)
#endif
