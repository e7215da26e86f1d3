/** A vector search service whose requests return futures. */
@NullMarked
package dev.gamboa.examples.search;

import org.jspecify.annotations.NullMarked;
