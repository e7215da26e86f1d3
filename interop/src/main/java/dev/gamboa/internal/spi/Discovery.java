package dev.gamboa.internal.spi;

import java.util.List;

/**
 * What a backend found.
 *
 * @param problem why there are no devices or some are missing; empty if all is well
 */
public record Discovery(
    List<PlatformFacts> platforms, List<BackendDevice> devices, String problem) {
  /** Returns the result of a backend that cannot work here. */
  public static Discovery failed(String problem) {
    return new Discovery(List.of(), List.of(), problem);
  }
}
