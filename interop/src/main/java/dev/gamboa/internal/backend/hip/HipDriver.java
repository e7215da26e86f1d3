package dev.gamboa.internal.backend.hip;

import static dev.gamboa.internal.backend.hip.HipStatus.check;
import static dev.gamboa.internal.backend.hip.HipStatus.checkRelease;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.bindings.hip.hipKernelNodeParams;
import dev.gamboa.bindings.hip.hipPointerAttribute_t;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.GrowingScratch;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.backend.cudalike.Driver;
import dev.gamboa.internal.backend.cudalike.KnownMemory;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendMemory.Place;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.spi.HostWait;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.spi.Rows;
import dev.gamboa.internal.spi.StreamOrigin;
import dev.gamboa.internal.support.Carriers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The HIP spelling of the calls that it shares with CUDA. */
final class HipDriver extends Driver {
  /** HIP takes it for its lowest. */
  private static final int BELOW_EVERY_PRIORITY = Integer.MAX_VALUE;

  private final HipDevice device;
  private final HipScope scope = new HipScope(this);
  private final Relays relays = new Relays(this);

  HipDriver(HipDevice device) {
    this.device = device;
  }

  /** A thread has a current device where CUDA has a stack of contexts; the token is the old one. */
  @Override
  protected int enter() {
    assert !Carriers.mayMove();
    int previous = HipDevice.current();
    if (previous != device.id) {
      check(Hip.hipSetDevice(device.id), "hipSetDevice");
    }
    return previous;
  }

  @Override
  protected void leave(int token) {
    if (token != device.id) {
      restore(token);
    }
  }

  static void restore(int device) {
    if (!HipStatus.succeeded(Hip.hipSetDevice(device))) {
      var _ = HipStatus.succeeded(Hip.hipSetDevice(device));
    }
  }

  @Override
  protected CallerScope callerScope() {
    return scope;
  }

  @Override
  protected boolean exchangeCaptureMode(MemorySegment cell) {
    return HipStatus.succeeded(Hip.hipThreadExchangeStreamCaptureMode(cell));
  }

  @Override
  protected boolean isSameRuntime(Driver other) {
    return other instanceof HipDriver;
  }

  @Override
  protected MemorySegment createStream(MemorySegment cell) {
    check(
        Hip.hipStreamCreateWithFlags(cell, Hip.hipStreamNonBlocking()), "hipStreamCreateWithFlags");
    return handleIn(cell);
  }

  @Override
  protected MemorySegment createUrgentStream(MemorySegment cell) {
    check(
        Hip.hipDeviceGetStreamPriorityRange(cell, cell.asSlice(Integer.BYTES)),
        "hipDeviceGetStreamPriorityRange");
    int priority = highestPriorityIn(cell, ForeignRuntime.HIP);
    check(
        Hip.hipStreamCreateWithPriority(cell, Hip.hipStreamNonBlocking(), priority),
        "hipStreamCreateWithPriority");
    return handleIn(cell);
  }

  /** Each priority has its own hardware queues, so a relay that waits holds up no other work. */
  MemorySegment createRelay() {
    MemorySegment cell = Scratch.ofThread();
    check(
        Hip.hipStreamCreateWithPriority(cell, Hip.hipStreamNonBlocking(), BELOW_EVERY_PRIORITY),
        "hipStreamCreateWithPriority");
    return handleIn(cell);
  }

  @Override
  protected void destroyStream(MemorySegment stream) {
    checkRelease(Hip.hipStreamDestroy(stream), "hipStreamDestroy");
  }

  @Override
  protected void synchronizeStream(MemorySegment stream) {
    check(Hip.hipStreamSynchronize(stream), "hipStreamSynchronize");
  }

  private static boolean isReady(int status, String call) {
    if (status != Hip.hipErrorNotReady()) {
      check(status, call);
    }
    return status == 0;
  }

  @Override
  protected void read(MemorySegment target, long source, long bytes, MemorySegment stream) {
    copy(target, MemorySegment.ofAddress(source), bytes, stream);
  }

  @Override
  protected void synchronizeContext() {
    check(Hip.hipDeviceSynchronize(), "hipDeviceSynchronize");
  }

  @Override
  protected boolean isCapturing(MemorySegment stream, MemorySegment cell) {
    int token = StreamOrigin.isDefaultStream(stream) ? enter() : device.id;
    try {
      check(Hip.hipStreamIsCapturing(stream, cell), "hipStreamIsCapturing");
    } finally {
      leave(token);
    }
    return cell.get(JAVA_INT, 0) != Hip.hipStreamCaptureStatusNone();
  }

  /** {@code hipStreamDestroy} waits for the stream's work. */
  @Override
  protected Long idOf(MemorySegment stream, MemorySegment cell) {
    return stream.address();
  }

  @Override
  protected MemorySegment createEvent(boolean timing, MemorySegment cell) {
    int flags = timing ? Hip.hipEventDefault() : Hip.hipEventDisableTiming();
    check(Hip.hipEventCreateWithFlags(cell, flags), "hipEventCreateWithFlags");
    return handleIn(cell);
  }

  @Override
  protected void destroyEvent(MemorySegment event) {
    // First, since another thread's new event may get the same address.
    relays.forget(event);
    checkRelease(Hip.hipEventDestroy(event), "hipEventDestroy");
  }

  @Override
  protected void recordOnAdopted(MemorySegment event, MemorySegment stream) {
    recordEvent(event, stream);
    // The null stream is never destroyed or captured.
    if (stream.address() != 0) {
      relays.take(event, stream);
    }
  }

  @Override
  protected void recordEvent(MemorySegment event, MemorySegment stream) {
    check(Hip.hipEventRecord(event, stream), "hipEventRecord");
  }

  @Override
  protected void waitForEvent(MemorySegment stream, MemorySegment event) {
    check(Hip.hipStreamWaitEvent(stream, event, 0), "hipStreamWaitEvent");
  }

  @Override
  protected boolean queryEvent(MemorySegment event) {
    return isReady(Hip.hipEventQuery(event), "hipEventQuery");
  }

  @Override
  protected void synchronizeEvent(MemorySegment event) {
    check(Hip.hipEventSynchronize(event), "hipEventSynchronize");
  }

  @Override
  protected float elapsedMillis(MemorySegment start, MemorySegment end, MemorySegment cell) {
    check(Hip.hipEventElapsedTime(cell, start, end), "hipEventElapsedTime");
    return cell.get(JAVA_FLOAT, 0);
  }

  @Override
  protected long allocate(long bytes, MemorySegment cell) {
    check(Hip.hipMalloc(cell, bytes), "hipMalloc");
    return cell.get(JAVA_LONG, 0);
  }

  @Override
  protected long allocateManaged(long bytes, MemorySegment cell) {
    if (device.attribute(Hip.hipDeviceAttributeManagedMemory()) == 0) {
      throw new UnavailableException(
          ForeignRuntime.HIP,
          device.facts().name() + " has no managed memory here; use allocateShared");
    }
    check(Hip.hipMallocManaged(cell, bytes, Hip.hipMemAttachGlobal()), "hipMallocManaged");
    return cell.get(JAVA_LONG, 0);
  }

  @Override
  protected void free(long address) {
    checkRelease(Hip.hipFree(MemorySegment.ofAddress(address)), "hipFree");
  }

  @Override
  protected long freeMemoryBytes(MemorySegment cell) {
    check(Hip.hipMemGetInfo(cell, cell.asSlice(Long.BYTES)), "hipMemGetInfo");
    return cell.get(JAVA_LONG, 0);
  }

  @Override
  protected void linkReleases() {
    var _ =
        List.of(
            Hip.hipFree$handle(),
            Hip.hipHostFree$handle(),
            Hip.hipModuleUnload$handle(),
            Hip.hipGraphDestroy$handle(),
            Hip.hipGraphExecDestroy$handle());
  }

  @Override
  protected long allocatePinned(long bytes, MemorySegment cell) {
    int flags = Hip.hipHostMallocPortable() | Hip.hipHostMallocMapped();
    check(Hip.hipHostMalloc(cell, bytes, flags | Hip.hipHostMallocCoherent()), "hipHostMalloc");
    return cell.get(JAVA_LONG, 0);
  }

  @Override
  protected void freePinned(long address) {
    checkRelease(Hip.hipHostFree(MemorySegment.ofAddress(address)), "hipHostFree");
  }

  /** Goes by the pointers, since HIP 5 numbers the memory types differently. */
  @Override
  protected @Nullable KnownMemory lookUp(long address) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pointer = MemorySegment.ofAddress(address);
      MemorySegment facts = hipPointerAttribute_t.allocate(arena);
      int status = Hip.hipPointerGetAttributes(facts, pointer);
      if (HipStatus.refused(status, Hip.hipErrorInvalidValue(), "hipPointerGetAttributes")) {
        return null;
      }
      if (hipPointerAttribute_t.devicePointer(facts).address() == 0) {
        return null;
      }
      MemorySegment id = arena.allocate(JAVA_LONG);
      check(
          Hip.hipPointerGetAttribute(id, Hip.HIP_POINTER_ATTRIBUTE_BUFFER_ID(), pointer),
          "hipPointerGetAttribute");
      long onHost = hipPointerAttribute_t.hostPointer(facts).address();
      Place place =
          hipPointerAttribute_t.isManaged(facts) != 0
              ? Place.MANAGED
              : onHost != 0 ? Place.PINNED : Place.DEVICE;
      return new KnownMemory(
          id.get(JAVA_LONG, 0),
          place,
          bytesLeft(MemorySegment.ofAddress(onHost != 0 ? onHost : address), arena));
    }
  }

  /** One call gives no start for registered memory, and the other only 32 bits of a size. */
  private static long bytesLeft(MemorySegment pointer, Arena arena) {
    MemorySegment start = arena.allocate(JAVA_LONG);
    MemorySegment size = arena.allocate(JAVA_LONG);
    check(Hip.hipMemGetAddressRange(start, size, pointer), "hipMemGetAddressRange");
    if (start.get(JAVA_LONG, 0) == 0) {
      check(
          Hip.hipPointerGetAttribute(start, Hip.HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR(), pointer),
          "hipPointerGetAttribute");
    }
    return KnownMemory.bytesLeft(
        pointer.address(), start.get(JAVA_LONG, 0), size.get(JAVA_LONG, 0));
  }

  /** HIP takes each piece for an allocation. Only such memory has access rights to tell. */
  @Override
  protected boolean isMappedInPieces(long address) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment location =
          arena.allocateFrom(JAVA_INT, Hip.hipMemLocationTypeDevice(), device.id);
      return Hip.library().hasSymbol("hipMemGetAccess")
          && HipStatus.succeeded(
              Hip.hipMemGetAccess(
                  arena.allocate(JAVA_LONG), location, MemorySegment.ofAddress(address)));
    }
  }

  @Override
  protected boolean reachesPageableMemory() {
    return device.attribute(Hip.hipDeviceAttributePageableMemoryAccess()) != 0;
  }

  @Override
  protected void enablePeerAccess(Driver peer, MemorySegment cell) {
    int other = ((HipDriver) peer).device.id;
    check(Hip.hipDeviceCanAccessPeer(cell, device.id, other), "hipDeviceCanAccessPeer");
    if (cell.get(JAVA_INT, 0) != 0) {
      check(Hip.hipDeviceEnablePeerAccess(other, 0), "hipDeviceEnablePeerAccess");
    }
  }

  @Override
  protected void register(MemorySegment segment) {
    int flags = Hip.hipHostRegisterPortable() | Hip.hipHostRegisterMapped();
    if (segment.isReadOnly() && device.version.hasReadOnlyFlag()) {
      flags |= Hip.hipHostRegisterReadOnly();
    }
    check(Hip.hipHostRegister(segment, segment.byteSize(), flags), "hipHostRegister");
  }

  @Override
  protected void unregister(long address) {
    checkRelease(Hip.hipHostUnregister(MemorySegment.ofAddress(address)), "hipHostUnregister");
  }

  @Override
  protected long deviceAddressOf(long hostAddress, MemorySegment cell) {
    check(
        Hip.hipHostGetDevicePointer(cell, MemorySegment.ofAddress(hostAddress), 0),
        "hipHostGetDevicePointer");
    return cell.get(JAVA_LONG, 0);
  }

  @Override
  protected void copy(long target, long source, long bytes, MemorySegment stream) {
    copy(MemorySegment.ofAddress(target), MemorySegment.ofAddress(source), bytes, stream);
  }

  /** With the default kind, HIP tells the direction and the devices from the addresses. */
  private static void copy(
      MemorySegment target, MemorySegment source, long bytes, MemorySegment stream) {
    check(
        Hip.hipMemcpyAsync(target, source, bytes, Hip.hipMemcpyDefault(), stream),
        "hipMemcpyAsync");
  }

  @Override
  protected boolean copyRows(
      Rows source, Rows target, long width, long rows, MemorySegment stream) {
    int status =
        Hip.hipMemcpy2DAsync(
            MemorySegment.ofAddress(target.address()),
            target.pitch(),
            MemorySegment.ofAddress(source.address()),
            source.pitch(),
            width,
            rows,
            Hip.hipMemcpyDefault(),
            stream);
    return !HipStatus.refused(status, Hip.hipErrorInvalidPitchValue(), "hipMemcpy2DAsync");
  }

  @Override
  protected void fill(long target, byte value, long bytes, MemorySegment stream) {
    check(
        Hip.hipMemsetAsync(
            MemorySegment.ofAddress(target), Byte.toUnsignedInt(value), bytes, stream),
        "hipMemsetAsync");
  }

  @Override
  protected void fillInts(long target, int value, long count, MemorySegment stream) {
    check(
        Hip.hipMemsetD32Async(MemorySegment.ofAddress(target), value, count, stream),
        "hipMemsetD32Async");
  }

  /** In the source of 6.2 this call ignores a capture: the kernel runs at once, and never again. */
  @Override
  protected void launchJointly(
      BackendKernel kernel, KernelCall call, MemorySegment stream, GrowingScratch scratch) {
    if (isCapturing(stream, scratch.atLeast(Long.BYTES))) {
      throw new UnavailableException(
          ForeignRuntime.HIP,
          "HIP may leave a cooperative launch out of the graph that it is capturing");
    }
    HipProgram.Function function = (HipProgram.Function) kernel.in(ForeignRuntime.HIP);
    check(
        Hip.hipModuleLaunchCooperativeKernel(
            function.handle(),
            (int) call.groupCount(0),
            (int) call.groupCount(1),
            (int) call.groupCount(2),
            call.groupExtent(0),
            call.groupExtent(1),
            call.groupExtent(2),
            call.sharedMemoryBytes(),
            stream,
            call.table()),
        "hipModuleLaunchCooperativeKernel");
  }

  @Override
  protected void launch(
      BackendKernel kernel, KernelCall call, MemorySegment stream, GrowingScratch scratch) {
    HipProgram.Function function = (HipProgram.Function) kernel.in(ForeignRuntime.HIP);
    check(
        Hip.hipModuleLaunchKernel(
            function.handle(),
            (int) call.groupCount(0),
            (int) call.groupCount(1),
            (int) call.groupCount(2),
            call.groupExtent(0),
            call.groupExtent(1),
            call.groupExtent(2),
            call.sharedMemoryBytes(),
            stream,
            MemorySegment.NULL,
            function.pack(call, scratch)),
        "hipModuleLaunchKernel");
  }

  @Override
  protected HostWait waitToCopy(Place one, Place other) {
    return one != Place.DEVICE && other != Place.DEVICE ? HostWait.ALWAYS : HostWait.NEVER;
  }

  @Override
  protected HostWait waitToFill(Place target) {
    return target != Place.DEVICE && device.version.fillsHostMemoryOnTheHost()
        ? HostWait.ALWAYS
        : HostWait.NEVER;
  }

  @Override
  protected void checkCapturedFill(Place target, MemorySegment stream, MemorySegment cell) {
    if (target != Place.DEVICE
        && device.version.dropsHostFillsFromGraphs()
        && isCapturing(stream, cell)) {
      throw new UnavailableException(
          ForeignRuntime.HIP,
          "A graph of HIP %s would run this fill of host memory once, not at each launch; use a kernel"
              .formatted(device.version));
    }
  }

  /** Since 6.2, HIP asks whether an event's stream is capturing now, not whether it was then. */
  @Override
  protected boolean keepsEventsDuringCapture() {
    return false;
  }

  /** {@code hipEventSynchronize} keeps the lock that a query or a stream's wait needs. */
  @Override
  protected boolean canBlockOnEvents() {
    return false;
  }

  @Override
  protected boolean hasGraphs() {
    return device.version.hasGraphs();
  }

  @Override
  protected void beginCapture(MemorySegment stream) {
    check(Hip.hipStreamBeginCapture(stream, CAPTURE_MODE_RELAXED), "hipStreamBeginCapture");
  }

  @Override
  protected MemorySegment endCapture(MemorySegment stream, MemorySegment cell) {
    check(Hip.hipStreamEndCapture(stream, cell), "hipStreamEndCapture");
    return handleIn(cell);
  }

  @Override
  protected long latestNode(MemorySegment stream, Arena arena) {
    MemorySegment list = arena.allocate(JAVA_LONG);
    MemorySegment count = arena.allocate(JAVA_LONG);
    MemorySegment none = MemorySegment.NULL;
    check(
        Hip.hipStreamGetCaptureInfo_v2(stream, arena.allocate(JAVA_INT), none, none, list, count),
        "hipStreamGetCaptureInfo_v2");
    return onlyNode(list, count);
  }

  /** Since 6.3 each takes new device memory for the arguments, until the graph is destroyed. */
  @Override
  protected long updatesPerGraph() {
    return 8192;
  }

  @Override
  protected void updateNode(
      MemorySegment executable,
      MemorySegment node,
      BackendKernel kernel,
      KernelCall call,
      Arena arena) {
    HipProgram.Function function = (HipProgram.Function) kernel.in(ForeignRuntime.HIP);
    MemorySegment launch = hipKernelNodeParams.allocate(arena);
    hipKernelNodeParams.func(launch, function.handle());
    for (int axis = 0; axis < 3; axis++) {
      hipKernelNodeParams.gridDim(launch).setAtIndex(JAVA_INT, axis, (int) call.groupCount(axis));
      hipKernelNodeParams.blockDim(launch).setAtIndex(JAVA_INT, axis, call.groupExtent(axis));
    }
    hipKernelNodeParams.sharedMemBytes(launch, call.sharedMemoryBytes());
    MemorySegment arguments = function.pack(call, new GrowingScratch());
    hipKernelNodeParams.extra(launch, arguments);
    try {
      check(
          Hip.hipGraphExecKernelNodeSetParams(executable, node, launch),
          "hipGraphExecKernelNodeSetParams");
    } finally {
      Reference.reachabilityFence(arguments);
    }
  }

  @Override
  protected MemorySegment instantiateGraph(MemorySegment graph, MemorySegment cell) {
    check(Hip.hipGraphInstantiateWithFlags(cell, graph, 0), "hipGraphInstantiateWithFlags");
    return handleIn(cell);
  }

  @Override
  protected void destroyGraph(MemorySegment graph) {
    checkRelease(Hip.hipGraphDestroy(graph), "hipGraphDestroy");
  }

  @Override
  protected void launchGraph(MemorySegment executable, MemorySegment stream) {
    check(Hip.hipGraphLaunch(executable, stream), "hipGraphLaunch");
  }

  @Override
  protected void destroyExecutable(MemorySegment executable) {
    checkRelease(Hip.hipGraphExecDestroy(executable), "hipGraphExecDestroy");
  }
}
