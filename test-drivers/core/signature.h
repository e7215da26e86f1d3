/* The kernels of a program, as the vendor's compiler describes them. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

struct parameter {
    size_t offset, size, alignment;
};

struct signature {
    char *name; /* as in the image: mangled unless extern "C" */
    int parameter_count;
    struct parameter *parameters;
    size_t argument_bytes;
    size_t static_shared_bytes;
    unsigned max_threads; /* 0 without launch bounds */
    unsigned block[3], cluster[3]; /* what a CUDA kernel insists on, or zeros */
    bool needs_cluster, counts_clusters;
};

struct program_interface {
    unsigned __int128 image; /* a digest of an AMD code object, whose recording does not hold it */
    int architecture; /* the value of __CUDA_ARCH__ */
    const char *dialect; /* or, for HIP, source that turns the shim into that language */
    int kernel_count;
    struct signature *kernels;
    int dynamic_shared_count;
    char **dynamic_shared_names; /* symbols of the `extern __shared__` arrays */
};
