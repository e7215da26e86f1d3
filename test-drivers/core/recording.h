/* What went into one run of a vendor's compiler, kept on disk under the images that came out, so
   that a driver in any process can build the same source for the host. Needs no lock. */
#pragma once
#include "cache.h"

/* A recording is a text of NUL-terminated fields, each led by one of these tags. */
enum field {
    FIELD_SOURCE = 'S',
    FIELD_OPTION = 'O',
    FIELD_HEADER_NAME = 'N', /* always followed by its FIELD_HEADER */
    FIELD_HEADER = 'H',
    FIELD_NAME = 'P',       /* of the program */
    FIELD_EXPRESSION = 'E', /* whose lowered name is wanted */
    FIELD_METADATA = 'M', /* the compiler's own account of the kernels */
};

void recording_add(struct text *recording, enum field field, const char *value);

/* The first value of this field after the value `previous` (NULL: from the start), or NULL. */
const char *recording_next(const struct text *recording, enum field field, const char *previous);

bool recording_save(const struct text *recording, digest image);
bool recording_load(struct text *recording, digest image);
