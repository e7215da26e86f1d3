// Joins a program to the runner.

static const __gamboa_hooks *__gamboa_runner;
extern __gamboa_thunk *const __gamboa_kernels[];

// Every `extern __shared__` array is made an alias of this one.
alignas(128) thread_local char __gamboa_dynamic_shared[__gamboa_max_dynamic_shared];

#define __GAMBOA_ENTRY extern "C" __attribute__((used, no_sanitize_address))

__GAMBOA_ENTRY __attribute__((visibility("default"))) void
__gamboa_bind(const __gamboa_hooks *hooks, __gamboa_view *view) {
    __atomic_store_n(&__gamboa_runner, hooks, __ATOMIC_RELAXED);
    *view = {(__gamboa_xyz *)&threadIdx, (__gamboa_xyz *)&blockIdx, (__gamboa_xyz *)&blockDim,
             (__gamboa_xyz *)&gridDim,   __gamboa_dynamic_shared,   __gamboa_kernels};
}

// The compiler's instrumentation calls these. It uses the sized ones only for types that are
// aligned to their size, 16-byte ones excepted.
// There is no runner yet at the load, to which g++ 12 leaves some constant initializers.
#define __GAMBOA_ACCESS(verb, write)                                                             \
    __GAMBOA_SIZED(verb, write, 1, 1) __GAMBOA_SIZED(verb, write, 2, 2)                          \
    __GAMBOA_SIZED(verb, write, 4, 4) __GAMBOA_SIZED(verb, write, 8, 8)                          \
    __GAMBOA_SIZED(verb, write, 16, 8)                                                           \
    __GAMBOA_ENTRY void __asan_##verb##N_noabort(void *address, long size) {                     \
        if (__gamboa_runner) __gamboa_runner->access(address, size, 1, write);                   \
    }
#define __GAMBOA_SIZED(verb, write, size, alignment)                                             \
    __GAMBOA_ENTRY void __asan_##verb##size##_noabort(void *address) {                           \
        if (__gamboa_runner) __gamboa_runner->access(address, size, alignment, write);           \
    }
__GAMBOA_ACCESS(load, 0)
__GAMBOA_ACCESS(store, 1)
__GAMBOA_ENTRY void __asan_handle_no_return() {}
__GAMBOA_ENTRY void __asan_before_dynamic_init(const void *) {}
__GAMBOA_ENTRY void __asan_after_dynamic_init() {}
__GAMBOA_ENTRY void __ubsan_handle_divrem_overflow(void *, void *, void *) {
    __gamboa_runner->stop(__gamboa_divided_by_zero);
}

__GAMBOA_ENTRY __gamboa_votes __gamboa_barrier(int vote) { return __gamboa_runner->barrier(vote); }
__GAMBOA_ENTRY void __gamboa_stop(__gamboa_reason reason) { __gamboa_runner->stop(reason); }
__GAMBOA_ENTRY void __gamboa_meet(__gamboa_exchange *exchange) { __gamboa_runner->exchange(exchange); }
__GAMBOA_ENTRY unsigned __isShared(const void *address) { return __gamboa_runner->is_shared(address); }

// Where the vendor's compiler put one argument.
template <size_t offset, size_t size> struct __gamboa_slot {
    template <class T> __attribute__((no_sanitize_address)) static T read(const char *arguments) {
        static_assert(sizeof(T) == size, "a parameter has another size on the host");
        struct { char bytes[size]; } copy;
        __builtin_memcpy(&copy, arguments + offset, size);
        return __builtin_bit_cast(T, copy);
    }
};

template <class... Slots, class... Parameters>
__attribute__((no_sanitize_address)) void __gamboa_apply(void (*kernel)(Parameters...),
                                                         const char *arguments) {
    kernel(Slots::template read<Parameters>(arguments)...);
}

template <auto kernel, class... Slots>
__attribute__((no_sanitize_address)) void __gamboa_call(const char *arguments) {
#ifdef __GAMBOA_FLUSH_TO_ZERO
    // This flushes doubles too, which a card does not. The runner undoes it.
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
    __gamboa_apply<Slots...>(kernel, arguments);
}
