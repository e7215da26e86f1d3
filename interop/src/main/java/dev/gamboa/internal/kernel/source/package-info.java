/** Reads kernel source far enough to check the portable subset and find parameter types. */
@NullMarked
package dev.gamboa.internal.kernel.source;

import org.jspecify.annotations.NullMarked;
