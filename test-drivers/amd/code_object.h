/* Reads AMD code objects and offload bundles. Needs no lock. */
#pragma once
#include "cards.h"
#include "core/signature.h"

struct hidden_argument {
    char *kind; /* "hidden_block_count_x" */
    size_t offset, size;
};

/* What the metadata says of a kernel beyond its signature. */
struct kernel_layout {
    char *symbol; /* "name.kd" */
    size_t kernarg_bytes, kernarg_alignment, private_bytes;
    bool dynamic_stack;
    int hidden_count;
    struct hidden_argument *hidden;
};

struct code_object {
    struct program_interface interface;
    struct kernel_layout *layouts; /* one for each kernel of the interface */
};

struct image {
    const char *bytes;
    size_t size; /* or as much as can be read, where the client gives no size */
};

enum verdict { IMAGE_GOOD, IMAGE_INVALID, IMAGE_FOR_OTHER_CARD, IMAGE_UNSUPPORTED };

/* Narrows a bundle to its entry for the card, and leaves any other image as it is. */
enum verdict bundle_select(struct image *image, const struct card *card);

/* Narrows the image to its true size. Free the code object whatever the verdict. */
enum verdict code_object_read(struct image *image, const struct card *card, struct code_object *out);
void code_object_free(struct code_object *code);
