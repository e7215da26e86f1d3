package dev.gamboa.bench.binding;

import org.openjdk.jmh.infra.Blackhole;

/**
 * One contender's way to do one operation. Each has a loop of its own, so that no contender pays a
 * virtual call per operation or shares a JIT profile with another.
 */
@FunctionalInterface
public interface Loop {
  /** Does the operation {@code count} times, handing results that nothing else uses to the sink. */
  void run(int count, Blackhole sink);
}
