/** AMD devices through ROCr alone, with AQL queues. */
@NullMarked
package dev.gamboa.internal.backend.hsa;

import org.jspecify.annotations.NullMarked;
