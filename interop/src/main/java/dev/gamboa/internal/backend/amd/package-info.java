/** What HIP and HSA have in common: code objects, and the cards that both of them list. */
@NullMarked
package dev.gamboa.internal.backend.amd;

import org.jspecify.annotations.NullMarked;
