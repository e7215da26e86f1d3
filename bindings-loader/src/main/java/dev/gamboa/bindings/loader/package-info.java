/** What a caller of the raw bindings can learn about the native library behind them. */
@NullMarked
package dev.gamboa.bindings.loader;

import org.jspecify.annotations.NullMarked;
