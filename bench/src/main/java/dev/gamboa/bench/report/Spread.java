package dev.gamboa.bench.report;

import java.util.stream.DoubleStream;

/** A median, and the quartiles between which half of the rounds fell. */
public record Spread(double median, double lowerQuartile, double upperQuartile) {
  static Spread of(DoubleStream samples) {
    double[] sorted = samples.sorted().toArray();
    return new Spread(quantile(sorted, 0.5), quantile(sorted, 0.25), quantile(sorted, 0.75));
  }

  private static double quantile(double[] sorted, double fraction) {
    double position = fraction * (sorted.length - 1);
    int below = (int) position;
    int above = Math.min(below + 1, sorted.length - 1);
    return sorted[below] + (position - below) * (sorted[above] - sorted[below]);
  }
}
