/** What Gamboa is compared with: C and the other Java bindings. */
@NullMarked
package dev.gamboa.bench.binding;

import org.jspecify.annotations.NullMarked;
