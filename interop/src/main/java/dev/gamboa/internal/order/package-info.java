/**
 * The order of queued work: what has been queued, what has completed, and what waits for that.
 * {@code interop/README.md} defines the terms and gives the lock order.
 */
@NullMarked
package dev.gamboa.internal.order;

import org.jspecify.annotations.NullMarked;
