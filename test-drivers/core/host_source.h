/* Turns a recording into one C++ file for the host compiler. Needs no lock. */
#pragma once
#include "recording.h"
#include "signature.h"

/* The shim, the recorded options as directives, and the recorded source. */
void host_source_write_body(struct text *out, const struct text *recording,
                            const struct program_interface *interface);

/* The table through which the runner calls the kernels. `declarations` has a line for each kernel:
   its name, demangled if it was mangled. */
void host_source_write_table(struct text *out, const struct program_interface *interface,
                             const char *declarations);

/* The value of the option at *option if it has one of the two names, else NULL. Takes `-Dx`,
   `-D x`, `--name=x` and a value in the following option, to which it then moves *option. */
const char *option_value(const struct text *recording, const char **option, const char *short_name,
                         const char *long_name);
