package dev.gamboa.offload;

/** A variant written in Java. It does the work of the whole grid, on the calling thread. */
@FunctionalInterface
public interface HostFunction {
  /** Runs the function. What it throws reaches the caller of {@link Offload}. */
  void run(Arguments arguments);
}
