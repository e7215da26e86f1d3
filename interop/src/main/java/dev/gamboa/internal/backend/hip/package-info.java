/** AMD devices through HIP 5, 6 and 7, and the hiprtc compiler. */
@NullMarked
package dev.gamboa.internal.backend.hip;

import org.jspecify.annotations.NullMarked;
