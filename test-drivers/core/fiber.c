#include "fiber.h"

#include <stdatomic.h>
#include <sys/mman.h>

#ifndef __x86_64__
#error "fiber_switch is written for x86-64"
#endif

#define STACKS_BYTES ((size_t)MAX_FIBERS * FIBER_STACK_BYTES)

enum { SAVED_REGISTERS = 6 };

/* swapcontext makes a system call each time, and a barrier kernel switches millions of times. */
__asm__(".pushsection .text\n"
        ".globl fiber_switch\n"
        ".hidden fiber_switch\n"
        ".type fiber_switch, @function\n"
        "fiber_switch:\n"
        "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "  mov %rsp, (%rdi)\n"
        "  mov %rsi, %rsp\n"
        "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "  ret\n"
        ".popsection");

/* One spare set spares most launches their page faults. */
static _Atomic(char *) spare;

char *fiber_stacks_take(void) {
    char *stacks = atomic_exchange(&spare, NULL);
    if (stacks) return stacks;
    stacks = mmap(NULL, STACKS_BYTES, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stacks == MAP_FAILED) return NULL;
    madvise(stacks, STACKS_BYTES, MADV_NOHUGEPAGE);
    return stacks;
}

void fiber_stacks_return(char *stacks) {
    char *displaced = atomic_exchange(&spare, stacks);
    if (displaced) munmap(displaced, STACKS_BYTES);
}

void *fiber_prepare(char *stack, void (*body)(void)) {
    void **top = (void **)(stack + FIBER_STACK_BYTES);
    *--top = NULL; /* where a call would have left a return address */
    *--top = (void *)body;
    return top - SAVED_REGISTERS;
}
