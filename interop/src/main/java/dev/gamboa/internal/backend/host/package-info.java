/** The host as a device: plain memory, and streams that do their work at once. */
@NullMarked
package dev.gamboa.internal.backend.host;

import org.jspecify.annotations.NullMarked;
