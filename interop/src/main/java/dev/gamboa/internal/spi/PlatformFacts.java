package dev.gamboa.internal.spi;

import dev.gamboa.device.PlatformInfo;
import java.util.List;

/** The implementation of {@link PlatformInfo}. */
public record PlatformFacts(
    String name, String vendorName, String version, String profile, List<String> extensions)
    implements PlatformInfo {}
