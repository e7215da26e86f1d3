/** Tests of the generated bindings, against the vendors' headers and as a user runs them. */
@NullMarked
package dev.gamboa.bindings.check;

import org.jspecify.annotations.NullMarked;
