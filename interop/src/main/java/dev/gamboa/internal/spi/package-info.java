/**
 * What the core needs of a runtime. A backend translates one operation, checks its status and holds
 * no policy: the core has checked every argument, never passes a size of 0, and releases nothing
 * that queued work still uses.
 *
 * <p>A call that throws must leave nothing behind, and a {@code release} that throws may be called
 * again. Every call leaves the thread's current context as it found it.
 */
@NullMarked
package dev.gamboa.internal.spi;

import org.jspecify.annotations.NullMarked;
