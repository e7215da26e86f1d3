/* The engine that runs every asynchronous copy. */
#pragma once
#include "engine.h"

/* Starts it at the first call after each start of the runtime. NULL if that fails. */
struct engine *copy_engine(void);
