/** Threads, settings, the log and other plumbing that every layer may use. */
@NullMarked
package dev.gamboa.internal.support;

import org.jspecify.annotations.NullMarked;
