/** What the examples share. */
@NullMarked
package dev.gamboa.examples;

import org.jspecify.annotations.NullMarked;
