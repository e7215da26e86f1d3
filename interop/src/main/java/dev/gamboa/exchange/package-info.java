/**
 * Tensors shared with array libraries through DLPack, with no copy. Start at {@link
 * dev.gamboa.exchange.DlPack}.
 */
@NullMarked
package dev.gamboa.exchange;

import org.jspecify.annotations.NullMarked;
