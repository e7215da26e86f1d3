package dev.gamboa.internal.backend.cuda;

import static dev.gamboa.internal.backend.cuda.CudaStatus.check;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Vendor;
import dev.gamboa.internal.backend.common.CStrings;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.backend.common.Uuids;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.GridLimits;
import dev.gamboa.internal.spi.PlatformFacts;
import dev.gamboa.internal.spi.StreamOrigin;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An NVIDIA GPU. */
final class CudaDevice implements BackendDevice {
  /** The runtime API's streams, and HIP's on NVIDIA, are the driver's own. */
  private static final List<ForeignRuntime> RUNTIMES =
      List.of(ForeignRuntime.CUDA, ForeignRuntime.CUDA_DRIVER, ForeignRuntime.HIP);

  /** What every card with clusters takes. */
  private static final int PORTABLE_CLUSTER_SIZE = 8;

  /** The device of each primary context that we hold, by address. They are held for good. */
  private static final Map<Long, Integer> PRIMARIES = new ConcurrentHashMap<>();

  /** The same for the foreign contexts that we are in. Both save driver calls when joining. */
  private static final Map<ContextIdentity, Integer> JOINED = new ConcurrentHashMap<>();

  /** The {@code CUdevice}. */
  final int id;

  /** The compute capability as NVRTC numbers it, such as 90. */
  final int capability;

  private final DeviceFacts facts;

  private record ContextIdentity(long address, long uniqueId) {}

  CudaDevice(int id, PlatformFacts platform) {
    this.id = id;
    int major = attribute(Cuda.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR());
    int minor = attribute(Cuda.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR());
    this.capability = 10 * major + minor;
    long memory = totalMemory();
    DeviceFacts.Builder found = DeviceFacts.builder(platform, DeviceType.GPU, name());
    found.version = major + "." + minor;
    found.architecture = "sm_" + capability;
    found.computeUnits = attribute(Cuda.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT());
    found.clockMegahertz = attribute(Cuda.CU_DEVICE_ATTRIBUTE_CLOCK_RATE()) / 1000;
    found.memoryBytes = memory;
    found.maxAllocationBytes = memory;
    found.localMemoryBytes =
        Math.max(
            attribute(Cuda.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK()),
            attribute(Cuda.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN()));
    found.constantMemoryBytes = attribute(Cuda.CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY());
    found.hasUnifiedMemory = attribute(Cuda.CU_DEVICE_ATTRIBUTE_INTEGRATED()) != 0;
    found.gridLimits = gridLimits();
    found.subGroupSize = attribute(Cuda.CU_DEVICE_ATTRIBUTE_WARP_SIZE());
    found.uuid = uuid();
    found.launchesCooperatively = attribute(Cuda.CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH()) != 0;
    found.capturesCooperativeLaunches = true;
    if (CudaFeatures.LAUNCH_ATTRIBUTES
        && attribute(Cuda.CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH()) != 0) {
      found.maxClusterSize = PORTABLE_CLUSTER_SIZE;
    }
    this.facts = found.build();
  }

  private GridLimits gridLimits() {
    return new GridLimits(
        attribute(Cuda.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK()),
        List.of(
            attribute(Cuda.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X()),
            attribute(Cuda.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y()),
            attribute(Cuda.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z())),
        List.of(
            (long) attribute(Cuda.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X()),
            (long) attribute(Cuda.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y()),
            (long) attribute(Cuda.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z())),
        Long.MAX_VALUE);
  }

  int attribute(int attribute) {
    MemorySegment cell = Scratch.ofThread();
    check(Cuda.cuDeviceGetAttribute(cell, attribute, id), "cuDeviceGetAttribute");
    return cell.get(JAVA_INT, 0);
  }

  private long totalMemory() {
    MemorySegment cell = Scratch.ofThread();
    check(Cuda.cuDeviceTotalMem_v2(cell, id), "cuDeviceTotalMem");
    return cell.get(JAVA_LONG, 0);
  }

  private String uuid() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocate(Uuids.BYTES);
      check(
          CudaFeatures.UUID_V2
              ? Cuda.cuDeviceGetUuid_v2(bytes, id)
              : Cuda.cuDeviceGetUuid(bytes, id),
          "cuDeviceGetUuid");
      return Uuids.ofBytes(bytes.asByteBuffer());
    }
  }

  private String name() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocate(256);
      check(Cuda.cuDeviceGetName(name, (int) name.byteSize(), id), "cuDeviceGetName");
      return CStrings.inBuffer(name);
    }
  }

  @Override
  public DeviceFacts facts() {
    return facts;
  }

  @Override
  public Vendor vendor() {
    return Vendor.NVIDIA;
  }

  @Override
  public List<ForeignRuntime> runtimes() {
    return RUNTIMES;
  }

  @Override
  public BackendContext openPrimary() {
    MemorySegment context = retainPrimary();
    PRIMARIES.put(context.address(), id);
    return new CudaContext(this, new CudaDriver(this, context));
  }

  @Override
  public @Nullable CallerScope callerScopeOf(MemorySegment context) {
    return context.address() == 0 ? null : new CudaScope(context);
  }

  private MemorySegment retainPrimary() {
    MemorySegment cell = Scratch.ofThread();
    check(Cuda.cuDevicePrimaryCtxRetain(cell, id), "cuDevicePrimaryCtxRetain");
    return MemorySegment.ofAddress(cell.get(JAVA_LONG, 0));
  }

  @Override
  public @Nullable StreamOrigin originOf(ForeignRuntime runtime, MemorySegment stream) {
    MemorySegment cell = Scratch.ofThread();
    // Asking a stream that is being captured would spoil the capture, whose thread has the context.
    if (StreamOrigin.isDefaultStream(stream)
        || (Cuda.cuStreamIsCapturing(stream, cell) == 0
            && cell.get(JAVA_INT, 0) != Cuda.CU_STREAM_CAPTURE_STATUS_NONE())) {
      check(Cuda.cuCtxGetCurrent(cell), "cuCtxGetCurrent");
    } else {
      check(Cuda.cuStreamGetCtx(stream, cell), "cuStreamGetCtx");
    }
    MemorySegment context = MemorySegment.ofAddress(cell.get(JAVA_LONG, 0));
    if (context.address() == 0) {
      return new StreamOrigin.Unbound();
    }
    Integer primaryOf = PRIMARIES.get(context.address());
    if (primaryOf != null) {
      return primaryOf == id ? new StreamOrigin.Primary() : null;
    }
    ContextIdentity identity = identityOf(context);
    CudaDriver driver = new CudaDriver(this, context);
    Integer joinedOn = JOINED.get(identity);
    if (id != (joinedOn != null ? joinedOn : driver.ask(CudaDevice::currentDevice))) {
      return null;
    }
    if (joinedOn == null && isPrimary(context)) {
      return new StreamOrigin.Primary();
    }
    return new StreamOrigin.Foreign(
        identity,
        () -> {
          JOINED.put(identity, id);
          return new CudaContext(this, driver);
        });
  }

  static void forget(MemorySegment context) {
    JOINED.keySet().removeIf(identity -> identity.address == context.address());
  }

  private static int currentDevice(MemorySegment cell) {
    check(Cuda.cuCtxGetDevice(cell), "cuCtxGetDevice");
    return cell.get(JAVA_INT, 0);
  }

  /** Retaining an inactive primary context would create it, at a cost of hundreds of megabytes. */
  private boolean isPrimary(MemorySegment context) {
    MemorySegment cell = Scratch.ofThread();
    check(Cuda.cuDevicePrimaryCtxGetState(id, cell, cell.asSlice(8)), "cuDevicePrimaryCtxGetState");
    if (cell.get(JAVA_INT, 8) == 0) {
      return false;
    }
    MemorySegment primary = retainPrimary();
    Undo.quietly(() -> check(Cuda.cuDevicePrimaryCtxRelease_v2(id), "cuDevicePrimaryCtxRelease"));
    return primary.address() == context.address();
  }

  /** A destroyed context's address can come back as another's; its id, from CUDA 12, cannot. */
  private static ContextIdentity identityOf(MemorySegment context) {
    if (!Cuda.library().hasSymbol("cuCtxGetId")) {
      return new ContextIdentity(context.address(), 0);
    }
    MemorySegment cell = Scratch.ofThread();
    check(Cuda.cuCtxGetId(context, cell), "cuCtxGetId");
    return new ContextIdentity(context.address(), cell.get(JAVA_LONG, 0));
  }
}
