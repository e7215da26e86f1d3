/* Tells what a module image is and whether this device could load it. Call without the lock. */
#pragma once
#include "core/text.h"
#include "entry.h"
#include "ptx.h"

struct image {
    struct text recording;
    struct ptx ptx; /* of the same compilation, also when the image is a cubin */
};

/* Takes PTX, a cubin or a fatbin. On failure `log` says why. Free the image either way. */
CUresult image_identify(const char *bytes, struct image *image, struct text *log);
void image_free(struct image *image);
