package dev.gamboa.internal.backend.hip;

import static dev.gamboa.internal.backend.hip.HipStatus.check;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.amd.AmdCompiler;
import dev.gamboa.internal.backend.amd.AmdDevice;
import dev.gamboa.internal.backend.amd.TargetId;
import dev.gamboa.internal.backend.common.CStrings;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.backend.common.Uuids;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.GridLimits;
import dev.gamboa.internal.spi.PlatformFacts;
import dev.gamboa.internal.spi.StreamOrigin;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** An AMD GPU as HIP lists it. */
final class HipDevice implements AmdDevice {
  /** The {@code hipDevice_t}, which is the device's ordinal. */
  final int id;

  final TargetId target;
  final HipVersion version;
  final AmdCompiler compiler;
  private final String pciAddress;
  private final String uuid;
  private final DeviceFacts facts;

  private interface TextQuery {
    int into(MemorySegment buffer, int capacity, int device);
  }

  HipDevice(int id, PlatformFacts platform, HipVersion version, AmdCompiler compiler) {
    this.id = id;
    this.version = version;
    this.compiler = compiler;
    this.target = HipVersion.target(id);
    this.uuid = HipVersion.uuid(id);
    this.pciAddress =
        text(Hip::hipDeviceGetPCIBusId, "hipDeviceGetPCIBusId").toLowerCase(Locale.ROOT);
    long memory = totalMemory();
    DeviceFacts.Builder found =
        DeviceFacts.builder(
            platform,
            DeviceType.GPU,
            // The name is empty for a card that libdrm's list of names does not have.
            StringUtils.defaultIfBlank(
                text(Hip::hipDeviceGetName, "hipDeviceGetName"), target.processor()));
    found.architecture = target.toString();
    found.computeUnits = attribute(Hip.hipDeviceAttributeMultiprocessorCount());
    found.clockMegahertz = attribute(Hip.hipDeviceAttributeClockRate()) / 1000;
    found.memoryBytes = memory;
    found.maxAllocationBytes = memory;
    found.localMemoryBytes = attribute(Hip.hipDeviceAttributeMaxSharedMemoryPerBlock());
    found.constantMemoryBytes = attribute(Hip.hipDeviceAttributeTotalConstantMemory());
    found.hasUnifiedMemory = attribute(Hip.hipDeviceAttributeIntegrated()) != 0;
    found.gridLimits = gridLimits();
    found.subGroupSize = attribute(Hip.hipDeviceAttributeWarpSize());
    found.uuid = Uuids.ofAmdDigits(uuid);
    found.launchesCooperatively =
        HipVersion.hasCooperativeLaunch()
            && attribute(Hip.hipDeviceAttributeCooperativeLaunch()) != 0;
    this.facts = found.build();
  }

  private GridLimits gridLimits() {
    return new GridLimits(
        attribute(Hip.hipDeviceAttributeMaxThreadsPerBlock()),
        List.of(
            attribute(Hip.hipDeviceAttributeMaxBlockDimX()),
            attribute(Hip.hipDeviceAttributeMaxBlockDimY()),
            attribute(Hip.hipDeviceAttributeMaxBlockDimZ())),
        List.of(
            Integer.toUnsignedLong(attribute(Hip.hipDeviceAttributeMaxGridDimX())),
            Integer.toUnsignedLong(attribute(Hip.hipDeviceAttributeMaxGridDimY())),
            Integer.toUnsignedLong(attribute(Hip.hipDeviceAttributeMaxGridDimZ()))),
        MAX_WORK_ITEMS);
  }

  int attribute(int attribute) {
    MemorySegment cell = Scratch.ofThread();
    check(Hip.hipDeviceGetAttribute(cell, attribute, id), "hipDeviceGetAttribute");
    return cell.get(JAVA_INT, 0);
  }

  private long totalMemory() {
    MemorySegment cell = Scratch.ofThread();
    check(Hip.hipDeviceTotalMem(cell, id), "hipDeviceTotalMem");
    return cell.get(JAVA_LONG, 0);
  }

  private String text(TextQuery query, String call) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(256);
      check(query.into(buffer, (int) buffer.byteSize(), id), call);
      return CStrings.inBuffer(buffer);
    }
  }

  @Override
  public DeviceFacts facts() {
    return facts;
  }

  @Override
  public String pciAddress() {
    return pciAddress;
  }

  @Override
  public String uuid() {
    return uuid;
  }

  @Override
  public List<ForeignRuntime> runtimes() {
    return List.of(ForeignRuntime.HIP);
  }

  @Override
  public BackendContext openPrimary() {
    MemorySegment cell = Scratch.ofThread();
    check(Hip.hipDevicePrimaryCtxRetain(cell, id), "hipDevicePrimaryCtxRetain");
    return new HipContext(this, new HipDriver(this), cell.get(ADDRESS, 0));
  }

  /** A HIP device has one context, so no stream is of a foreign one. */
  @Override
  public @Nullable StreamOrigin originOf(ForeignRuntime runtime, MemorySegment stream) {
    int owner = StreamOrigin.isDefaultStream(stream) ? current() : HipVersion.deviceOf(stream);
    return owner == id ? new StreamOrigin.Primary() : null;
  }

  static int current() {
    MemorySegment cell = Scratch.ofThread();
    check(Hip.hipGetDevice(cell), "hipGetDevice");
    return cell.get(JAVA_INT, 0);
  }
}
