/** Reads kernel source far enough to check the portable subset and find parameter types. */
@NullMarked
package dev.gamboa.internal.core.source;

import org.jspecify.annotations.NullMarked;
