/**
 * All policy: checks, lifetimes, the pool, staging and waits.
 *
 * <p>One idea carries the lifetimes. Each stream's {@link dev.gamboa.internal.core.Timeline}
 * numbers its operations, and whatever has to outlive queued work remembers a position on it. A
 * driver event is recorded only when someone needs to know whether a position has been reached.
 *
 * <p>A thread holds at most one timeline's lock, and the locks that it takes under that one lead to
 * no others. It never holds one while it waits for earlier work, logs, or runs user code.
 */
@NullMarked
package dev.gamboa.internal.core;

import org.jspecify.annotations.NullMarked;
