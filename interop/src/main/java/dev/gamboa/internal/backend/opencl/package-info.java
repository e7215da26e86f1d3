/** OpenCL devices of version 1.2 and later, through the ICD loader. */
@NullMarked
package dev.gamboa.internal.backend.opencl;

import org.jspecify.annotations.NullMarked;
