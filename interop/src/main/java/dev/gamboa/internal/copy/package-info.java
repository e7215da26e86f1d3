/** Copies and fills. */
@NullMarked
package dev.gamboa.internal.copy;

import org.jspecify.annotations.NullMarked;
