package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Contender;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One turn of each contender, taken back to back, so that all met the same machine. */
public record Round(Map<Contender, Turn> turns) {
  /** The cost of one operation. The heap bytes are absent where they were not counted. */
  public record Turn(double nanos, @Nullable Double heapBytes) {}
}
