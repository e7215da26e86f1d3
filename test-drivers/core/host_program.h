/* A recorded program, built for the host and loaded. Call these without the lock. */
#pragma once
#include "recording.h"
#include "signature.h"

/* Returns a handle of the dynamic loader, or NULL with the reason in `log`. Each load has its own
   copy of the program's variables. */
void *host_program_load(const struct text *recording, const struct program_interface *interface,
                        struct text *log);
