/** Which bytes each stream's unfinished work reads and writes, and so who has to wait for whom. */
@NullMarked
package dev.gamboa.internal.order.uses;

import org.jspecify.annotations.NullMarked;
