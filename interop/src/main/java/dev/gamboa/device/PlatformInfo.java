package dev.gamboa.device;

import dev.gamboa.internal.spi.PlatformFacts;
import java.util.List;

/**
 * An OpenCL platform, or the installed driver of another runtime. Text that a runtime has no notion
 * of is empty. Immutable.
 */
public sealed interface PlatformInfo permits PlatformFacts {
  /** Returns the platform's name. */
  String name();

  /** Returns the vendor as the driver spells it. */
  String vendorName();

  /** Returns the version of the API that it implements. */
  String version();

  /** Returns the OpenCL profile, such as {@code FULL_PROFILE}. */
  String profile();

  /** Returns the OpenCL extensions. */
  List<String> extensions();
}
