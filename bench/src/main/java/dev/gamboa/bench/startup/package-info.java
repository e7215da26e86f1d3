/** Programs that time a new process from {@code main} to its first finished copy. */
@NullMarked
package dev.gamboa.bench.startup;

import org.jspecify.annotations.NullMarked;
