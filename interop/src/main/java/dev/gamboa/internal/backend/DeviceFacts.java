package dev.gamboa.internal.backend;

import dev.gamboa.device.DeviceInfo;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.PlatformInfo;
import java.util.List;

/** The implementation of {@link DeviceInfo}. */
public record DeviceFacts(
    PlatformInfo platform,
    DeviceType type,
    String name,
    String vendorName,
    String driverVersion,
    String profile,
    String version,
    String openClCVersion,
    String architecture,
    List<String> extensions,
    int computeUnits,
    int clockMegahertz,
    long memoryBytes,
    long maxAllocationBytes,
    long localMemoryBytes,
    long constantMemoryBytes,
    boolean hasUnifiedMemory,
    GridLimits gridLimits,
    int sliceAlignment)
    implements DeviceInfo {
  @Override
  public int maxGroupSize() {
    return gridLimits.groupSize();
  }

  @Override
  public int maxGroupExtent(int axis) {
    return gridLimits.groupExtents().get(axis);
  }

  @Override
  public long maxGroupCount(int axis) {
    return gridLimits.groupCounts().get(axis);
  }
}
