package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.device.Vendor;
import dev.gamboa.internal.backend.common.Uuids;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.GridLimits;
import dev.gamboa.internal.spi.PlatformFacts;
import dev.gamboa.internal.spi.StreamOrigin;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** A device of one OpenCL platform. */
final class OpenClDevice implements BackendDevice {
  private static final List<ForeignRuntime> RUNTIMES = List.of(ForeignRuntime.OPENCL);

  private static final String AMD_ATTRIBUTES = "cl_amd_device_attribute_query";

  /** OpenCL states no limit, but drivers count groups in 32 bits, and PoCL aborts beyond them. */
  private static final long MAX_GROUPS = 0xFFFF_FFFFL;

  final MemorySegment platform;
  private final MemorySegment id;
  private final DeviceFacts facts;
  private volatile MemorySegment primary = MemorySegment.NULL;

  /** A context may hold several devices, and each is a device of its own to the core. */
  private record ContextIdentity(long context, long device) {}

  OpenClDevice(MemorySegment platform, MemorySegment id, PlatformFacts platformFacts) {
    this.platform = platform;
    this.id = id;
    ObjectInfo info = ObjectInfo.ofDevice(id);
    DeviceFacts.Builder found =
        DeviceFacts.builder(
            platformFacts,
            type(info.int64(OpenCl.CL_DEVICE_TYPE())),
            info.text(OpenCl.CL_DEVICE_NAME()));
    found.vendorName = info.text(OpenCl.CL_DEVICE_VENDOR());
    found.driverVersion = info.text(OpenCl.CL_DRIVER_VERSION());
    found.profile = info.text(OpenCl.CL_DEVICE_PROFILE());
    found.version = info.text(OpenCl.CL_DEVICE_VERSION());
    found.openClCVersion = info.text(OpenCl.CL_DEVICE_OPENCL_C_VERSION());
    found.extensions = info.words(OpenCl.CL_DEVICE_EXTENSIONS());
    found.computeUnits = info.int32(OpenCl.CL_DEVICE_MAX_COMPUTE_UNITS());
    found.clockMegahertz = info.int32(OpenCl.CL_DEVICE_MAX_CLOCK_FREQUENCY());
    found.memoryBytes = info.int64(OpenCl.CL_DEVICE_GLOBAL_MEM_SIZE());
    found.maxAllocationBytes = info.int64(OpenCl.CL_DEVICE_MAX_MEM_ALLOC_SIZE());
    found.localMemoryBytes = info.int64(OpenCl.CL_DEVICE_LOCAL_MEM_SIZE());
    found.constantMemoryBytes = info.int64(OpenCl.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE());
    found.hasUnifiedMemory = info.int32(OpenCl.CL_DEVICE_HOST_UNIFIED_MEMORY()) != 0;
    found.gridLimits = gridLimits(info);
    found.sliceAlignment =
        Math.max(1, info.int32(OpenCl.CL_DEVICE_MEM_BASE_ADDR_ALIGN()) / Byte.SIZE);
    found.subGroupSize = subGroupSize(info, found.extensions);
    if (found.extensions.contains("cl_khr_device_uuid")) {
      found.uuid = Uuids.ofBytes(info.exactly(OpenCl.CL_DEVICE_UUID_KHR(), Uuids.BYTES));
    }
    this.facts = found.build();
  }

  /** OpenCL itself knows the size only for a kernel and a group. */
  private static int subGroupSize(ObjectInfo info, List<String> extensions) {
    if (extensions.contains("cl_nv_device_attribute_query")) {
      return info.int32(OpenCl.CL_DEVICE_WARP_SIZE_NV());
    } else if (extensions.contains(AMD_ATTRIBUTES)
        && type(info.int64(OpenCl.CL_DEVICE_TYPE())) == DeviceType.GPU) {
      return info.int32(OpenCl.CL_DEVICE_WAVEFRONT_WIDTH_AMD());
    }
    return 0;
  }

  /** Only AMD's driver tells, in KiB, and only of a GPU. */
  long freeMemoryBytes() {
    if (!facts.extensions().contains(AMD_ATTRIBUTES) || facts.type() != DeviceType.GPU) {
      throw new UnavailableException(
          ForeignRuntime.OPENCL,
          "%s does not tell its free memory, which takes %s; see DeviceInfo.memoryBytes and Device.memoryStats"
              .formatted(facts.name(), AMD_ATTRIBUTES));
    }
    return ObjectInfo.ofDevice(id).int64s(OpenCl.CL_DEVICE_GLOBAL_FREE_MEMORY_AMD())[0] << 10;
  }

  /** A simulator claims every type, and must not be taken for a GPU. */
  private static DeviceType type(long bits) {
    if ((bits & OpenCl.CL_DEVICE_TYPE_CPU()) != 0) {
      return DeviceType.CPU;
    }
    return (bits & OpenCl.CL_DEVICE_TYPE_GPU()) != 0 ? DeviceType.GPU : DeviceType.ACCELERATOR;
  }

  private static GridLimits gridLimits(ObjectInfo info) {
    long[] sizes = Arrays.copyOf(info.int64s(OpenCl.CL_DEVICE_MAX_WORK_ITEM_SIZES()), 3);
    long workItems =
        info.int32(OpenCl.CL_DEVICE_ADDRESS_BITS()) == Integer.SIZE ? 0xFFFF_FFFFL : Long.MAX_VALUE;
    return new GridLimits(
        saturated(info.int64(OpenCl.CL_DEVICE_MAX_WORK_GROUP_SIZE())),
        List.of(saturated(sizes[0]), saturated(sizes[1]), saturated(sizes[2])),
        List.of(MAX_GROUPS, MAX_GROUPS, MAX_GROUPS),
        workItems);
  }

  static int saturated(long size) {
    return Math.clamp(size, 1, Integer.MAX_VALUE);
  }

  @Override
  public DeviceFacts facts() {
    return facts;
  }

  /** The vendor id is no help: PoCL gives its own for every CPU. */
  @Override
  public Vendor vendor() {
    String name = facts.vendorName().toLowerCase(Locale.ROOT);
    if (name.contains("nvidia")) {
      return Vendor.NVIDIA;
    } else if (name.contains("advanced micro devices") || name.contains("amd")) {
      return Vendor.AMD;
    } else if (name.contains("intel")) {
      return Vendor.INTEL;
    } else if (name.startsWith("texas instruments")) {
      return Vendor.TI;
    }
    return name.startsWith("arm")
        ? Vendor.ARM
        : name.startsWith("ibm") ? Vendor.IBM : Vendor.UNKNOWN;
  }

  @Override
  public List<ForeignRuntime> runtimes() {
    return RUNTIMES;
  }

  @Override
  public BackendContext openPrimary() {
    primary = OpenClStatus.create("clCreateContext", this::createContext);
    return new OpenClContext(this, id, primary);
  }

  private MemorySegment createContext(MemorySegment status) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment none = MemorySegment.NULL;
      MemorySegment properties =
          arena.allocateFrom(JAVA_LONG, OpenCl.CL_CONTEXT_PLATFORM(), platform.address(), 0);
      MemorySegment devices = arena.allocateFrom(JAVA_LONG, id.address());
      return OpenCl.clCreateContext(properties, 1, devices, none, none, status);
    }
  }

  @Override
  public @Nullable StreamOrigin originOf(ForeignRuntime runtime, MemorySegment queue) {
    Validate.isTrue(queue.address() != 0, "OpenCL has no default queue, so NULL cannot be adopted");
    ObjectInfo info = ObjectInfo.ofQueue(queue);
    Validate.isTrue(
        (info.int64(OpenCl.CL_QUEUE_PROPERTIES()) & OpenCl.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE())
            == 0,
        "An out-of-order queue (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) cannot be adopted");
    MemorySegment device = info.handle(OpenCl.CL_QUEUE_DEVICE());
    if (!isOrIsPartOfThis(device)) {
      return null;
    }
    MemorySegment context = info.handle(OpenCl.CL_QUEUE_CONTEXT());
    if (context.address() == primary.address()) {
      return new StreamOrigin.Primary();
    }
    return new StreamOrigin.Foreign(
        new ContextIdentity(context.address(), device.address()),
        () -> {
          OpenClStatus.check(OpenCl.clRetainContext(context), "clRetainContext");
          return new OpenClContext(this, device, context);
        });
  }

  private boolean isOrIsPartOfThis(MemorySegment device) {
    MemorySegment ancestor = device;
    while (ancestor.address() != 0 && ancestor.address() != id.address()) {
      ancestor = ObjectInfo.ofDevice(ancestor).handle(OpenCl.CL_DEVICE_PARENT_DEVICE());
    }
    return ancestor.address() != 0;
  }
}
