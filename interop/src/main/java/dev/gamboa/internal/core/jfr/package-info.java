/** Flight Recorder events. */
@NullMarked
package dev.gamboa.internal.core.jfr;

import org.jspecify.annotations.NullMarked;
