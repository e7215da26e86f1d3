/** A file streamed through upload, compute and download, which overlap. */
@NullMarked
package dev.gamboa.examples.pipeline;

import org.jspecify.annotations.NullMarked;
