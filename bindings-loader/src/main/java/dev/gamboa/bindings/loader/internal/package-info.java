/** Search, loading and linking for the generated bindings. Not API. */
@NullMarked
package dev.gamboa.bindings.loader.internal;

import org.jspecify.annotations.NullMarked;
