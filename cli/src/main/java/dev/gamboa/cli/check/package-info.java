/**
 * The conformance matrix. {@link dev.gamboa.cli.check.CheckCommand} never loads a driver: the cases
 * run in {@link dev.gamboa.cli.check.Worker} processes, which it watches.
 */
@NullMarked
package dev.gamboa.cli.check;

import org.jspecify.annotations.NullMarked;
