// Qualifiers, types and built-in variables of CUDA C++.

#undef __GNUC__
#undef __GNUG__
#undef __x86_64__
#undef __linux__
#undef __unix__
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define NULL 0

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __align__(bytes) __attribute__((aligned(bytes)))
// A host thread runs one group at a time, and unlike `static` this also goes with `extern`.
#define __shared__ thread_local

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;

#define __GAMBOA_VECTORS(name, T)                                                   \
    struct name##1 { T x; };                                                        \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                              \
    struct name##3 { T x, y, z; };                                                  \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };   \
    inline name##1 make_##name##1(T x) { return {x}; }                              \
    inline name##2 make_##name##2(T x, T y) { return {x, y}; }                      \
    inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }              \
    inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
__GAMBOA_VECTORS(char, signed char)
__GAMBOA_VECTORS(uchar, unsigned char)
__GAMBOA_VECTORS(short, short)
__GAMBOA_VECTORS(ushort, unsigned short)
__GAMBOA_VECTORS(int, int)
__GAMBOA_VECTORS(uint, unsigned)
__GAMBOA_VECTORS(long, long)
__GAMBOA_VECTORS(ulong, unsigned long)
__GAMBOA_VECTORS(longlong, long long)
__GAMBOA_VECTORS(ulonglong, unsigned long long)
__GAMBOA_VECTORS(float, float)
__GAMBOA_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};

thread_local uint3 threadIdx, blockIdx;
thread_local dim3 blockDim, gridDim;
constexpr int warpSize = 32;

inline void *operator new(size_t, void *place) noexcept { return place; }
