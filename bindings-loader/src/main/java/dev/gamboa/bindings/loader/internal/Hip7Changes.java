package dev.gamboa.bindings.loader.internal;

import dev.gamboa.bindings.loader.internal.Outcome.Loaded;
import java.util.Optional;

/** The functions that HIP 7 exports under their old names with another ABI than the bindings'. */
final class Hip7Changes {
  private static final int FIRST_VERSION = 70_000_000;

  private Hip7Changes() {}

  /** {@return why the function must not be called in this library, and the cure} */
  static Optional<String> refusal(String function, Loaded hip) {
    String change =
        switch (function) {
          case "hipDeviceGetTexture1DLinearMaxWidth" ->
              "it has other parameters. Call hipDeviceGetAttribute with"
                  + " hipDeviceAttributeMaxTexture1DLinear";
          case "hipDrvGraphAddMemsetNode" -> "it takes another struct. Call hipGraphAddMemsetNode";
          case "hipDrvGraphExecMemsetNodeSetParams" ->
              "it takes another struct. Call hipGraphExecMemsetNodeSetParams";
          case "hipGraphKernelNodeGetAttribute", "hipGraphKernelNodeSetAttribute" ->
              "hipLaunchAttributeValue has 64 bytes, not 32. Link the function yourself and pass"
                  + " 64 bytes";
          default -> null;
        };
    if (change == null || !isHip7(hip)) {
      return Optional.empty();
    }
    return Optional.of(
        ("%s is bound as in HIP 6.4, but %s is HIP 7 or later, where %s, or set %s to the path of"
                + " HIP 6.")
            .formatted(function, hip.file(), change, Catalog.HIP.overrideVariable()));
  }

  private static boolean isHip7(Loaded hip) {
    return DynamicLinker.version(hip.symbols(), "hipRuntimeGetVersion") >= FIRST_VERSION;
  }
}
