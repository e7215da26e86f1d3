package dev.gamboa.bench.suite;

import java.time.Duration;

/** How long a row is given: so many new JVMs, each warming up and then measuring. */
public record Effort(int forks, Duration perFork) {
  Duration warmUp() {
    return perFork.dividedBy(3);
  }

  Duration measurement() {
    return perFork.minus(warmUp());
  }

  public Duration total() {
    return perFork.multipliedBy(forks);
  }
}
