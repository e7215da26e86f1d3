/** Ratios, targets, and their forms as text, JSON and SVG. */
@NullMarked
package dev.gamboa.bench.report;

import org.jspecify.annotations.NullMarked;
