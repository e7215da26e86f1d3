/** Flight Recorder events. */
@NullMarked
package dev.gamboa.internal.support.jfr;

import org.jspecify.annotations.NullMarked;
