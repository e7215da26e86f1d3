/* Runs other programs. Call without the lock. */
#pragma once
#include <stdbool.h>

#include "text.h"

/* A command is a text of NUL-terminated words. */
#define ADD_WORD(command, format, ...) text_format(command, format "%c", ##__VA_ARGS__, '\0')

/* Appends what it printed to `output`, by way of a file in `folder`. */
bool command_run(const struct text *command, const char *folder, struct text *output);
