/**
 * The hardware kit's probes: what only a real card can show. The kit runs each in a process of its
 * own, under a time limit.
 */
@NullMarked
package dev.gamboa.cli.probe;

import org.jspecify.annotations.NullMarked;
