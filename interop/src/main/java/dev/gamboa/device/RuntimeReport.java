package dev.gamboa.device;

import dev.gamboa.internal.runtime.RuntimeFindings;
import java.util.List;
import java.util.Optional;

/** What was found of one runtime on this machine. Immutable. */
public sealed interface RuntimeReport permits RuntimeFindings {
  /** Returns the runtime. */
  ForeignRuntime runtime();

  /** Returns its libraries, the driver first; none if a setting turns the runtime off. */
  List<LibraryReport> libraries();

  /** Returns its platforms, those without devices included. */
  List<PlatformInfo> platforms();

  /** Returns the devices that were found through it. */
  List<Device> devices();

  /** Returns why it has no devices, or why some are missing. */
  Optional<String> problem();
}
