/** NVIDIA devices, through the CUDA driver API and NVRTC. */
@NullMarked
package dev.gamboa.internal.backend.cuda;

import org.jspecify.annotations.NullMarked;
