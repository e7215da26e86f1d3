/* Stacks for the work-items of a group. Needs no lock. */
#pragma once
#include <stddef.h>

/* A work-item may have 512 KiB of local memory; the rest is for libc and signal handlers. The odd
   cache line keeps the tops of all stacks out of one cache set. */
enum { FIBER_STACK_BYTES = 576 * 1024 + 64, MAX_FIBERS = 1024 };

/* Room for MAX_FIBERS stacks, or NULL. Only the pages that get used cost anything. */
char *fiber_stacks_take(void);
void fiber_stacks_return(char *stacks);

/* A state that starts `body` on this stack when switched to. `body` must not return. */
void *fiber_prepare(char *stack, void (*body)(void));

/* Saves the running fiber's state in *from and continues `to`. */
void fiber_switch(void **from, void *to);
