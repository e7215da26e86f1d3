package dev.gamboa.internal.runtime;

import dev.gamboa.device.Device;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.LibraryReport;
import dev.gamboa.device.PlatformInfo;
import dev.gamboa.device.RuntimeReport;
import java.util.List;
import java.util.Optional;

/** The implementation of {@link RuntimeReport}. */
public record RuntimeFindings(
    ForeignRuntime runtime,
    List<LibraryReport> libraries,
    List<PlatformInfo> platforms,
    List<Device> devices,
    Optional<String> problem)
    implements RuntimeReport {}
