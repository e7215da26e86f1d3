/**
 * Device memory and staging memory, kept for reuse. It knows blocks and timelines, and no buffer or
 * stream.
 */
@NullMarked
package dev.gamboa.internal.pool;

import org.jspecify.annotations.NullMarked;
