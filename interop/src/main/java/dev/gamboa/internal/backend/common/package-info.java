/** What several backends need to call a driver. */
@NullMarked
package dev.gamboa.internal.backend.common;

import org.jspecify.annotations.NullMarked;
