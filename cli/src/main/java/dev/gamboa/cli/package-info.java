/** The commands behind {@code ./gamboa}, written against the library's public API alone. */
@NullMarked
package dev.gamboa.cli;

import org.jspecify.annotations.NullMarked;
