/* Each thread's stack of contexts. */
#pragma once
#include "entry.h"
#include "streams/context.h"

/* The top of the thread's stack, unchecked; NULL if the stack is empty. */
struct context *context_top(void);

CUresult context_require(CUcontext handle, struct context **context);
