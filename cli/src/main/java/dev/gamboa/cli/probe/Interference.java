package dev.gamboa.cli.probe;

import static dev.gamboa.cli.probe.Findings.millis;

import java.time.Duration;

/** The times of a long kernel, of an action beside it, and of another stream's launches. */
record Interference(Duration kernel, Duration action, Bystander.Slowest other) {
  String describe() {
    return """
    %s beside a kernel of %s, so it %s
        Another stream was %s: of %d launches, the slowest call took %s, and with its wait %s\
    """
        .formatted(
            millis(action),
            millis(kernel),
            lastedAsTheKernel(action) ? "waited" : "did not wait",
            lastedAsTheKernel(other.roundTrip()) ? "held up" : "not held up",
            other.launches(),
            millis(other.call()),
            millis(other.roundTrip()));
  }

  /** What begins early in the kernel and waits for it takes most of its time. */
  private boolean lastedAsTheKernel(Duration time) {
    return time.compareTo(kernel.dividedBy(2)) > 0;
  }
}
