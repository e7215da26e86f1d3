package dev.gamboa.internal.backend.cuda;

import static dev.gamboa.internal.backend.cuda.CudaStatus.check;
import static dev.gamboa.internal.backend.cuda.CudaStatus.checkRelease;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.cuda.CUDA_MEMCPY2D_st;
import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.GrowingScratch;
import dev.gamboa.internal.backend.cudalike.Driver;
import dev.gamboa.internal.backend.cudalike.KnownMemory;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendMemory.Place;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.spi.HostWait;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.spi.Rows;
import dev.gamboa.internal.spi.StreamOrigin;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The CUDA spelling of the calls that it shares with HIP. */
final class CudaDriver extends Driver {
  /** NVIDIA does not list this for queries, but neither does it promise that they need none. */
  private static final int NEEDS_CONTEXT = Cuda.CUDA_ERROR_INVALID_CONTEXT();

  final MemorySegment context;
  private final CudaScope scope;
  private final CudaDevice device;

  CudaDriver(CudaDevice device, MemorySegment context) {
    this.device = device;
    this.context = context;
    this.scope = new CudaScope(context);
  }

  @Override
  protected int enter() {
    return scope.enter();
  }

  @Override
  protected void leave(int token) {
    scope.leave(token);
  }

  @Override
  protected void release() {
    CudaDevice.forget(context);
  }

  @Override
  protected CallerScope callerScope() {
    return scope;
  }

  @Override
  protected boolean exchangeCaptureMode(MemorySegment cell) {
    return Cuda.cuThreadExchangeStreamCaptureMode(cell) == 0;
  }

  @Override
  protected boolean isSameRuntime(Driver other) {
    return other instanceof CudaDriver;
  }

  @Override
  protected MemorySegment createStream(MemorySegment cell) {
    check(Cuda.cuStreamCreate(cell, Cuda.CU_STREAM_NON_BLOCKING()), "cuStreamCreate");
    return handleIn(cell);
  }

  @Override
  protected MemorySegment createUrgentStream(MemorySegment cell) {
    check(
        Cuda.cuCtxGetStreamPriorityRange(cell, cell.asSlice(Integer.BYTES)),
        "cuCtxGetStreamPriorityRange");
    int priority = highestPriorityIn(cell, ForeignRuntime.CUDA);
    check(
        Cuda.cuStreamCreateWithPriority(cell, Cuda.CU_STREAM_NON_BLOCKING(), priority),
        "cuStreamCreateWithPriority");
    return handleIn(cell);
  }

  @Override
  protected void destroyStream(MemorySegment stream) {
    checkRelease(Cuda.cuStreamDestroy_v2(stream), "cuStreamDestroy");
  }

  @Override
  protected void synchronizeStream(MemorySegment stream) {
    check(Cuda.cuStreamSynchronize(stream), "cuStreamSynchronize");
  }

  @Override
  protected void read(MemorySegment target, long source, long bytes, MemorySegment stream) {
    check(Cuda.cuMemcpyDtoHAsync_v2(target, source, bytes, stream), "cuMemcpyDtoHAsync");
  }

  @Override
  protected void synchronizeContext() {
    check(Cuda.cuCtxSynchronize(), "cuCtxSynchronize");
  }

  @Override
  protected boolean isCapturing(MemorySegment stream, MemorySegment cell) {
    boolean isOurs =
        !StreamOrigin.isDefaultStream(stream)
            || (Cuda.cuCtxGetCurrent(cell) == 0 && cell.get(JAVA_LONG, 0) == context.address());
    int status = isOurs ? Cuda.cuStreamIsCapturing(stream, cell) : NEEDS_CONTEXT;
    if (status == NEEDS_CONTEXT) {
      int token = enter();
      status = Cuda.cuStreamIsCapturing(stream, cell);
      leave(token);
    }
    if (status != 0) {
      throw scope.failure(status, "cuStreamIsCapturing");
    }
    return cell.get(JAVA_INT, 0) != Cuda.CU_STREAM_CAPTURE_STATUS_NONE();
  }

  @Override
  protected @Nullable Long idOf(MemorySegment stream, MemorySegment cell) {
    return CudaFeatures.STREAM_IDS && Cuda.cuStreamGetId(stream, cell) == 0
        ? cell.get(JAVA_LONG, 0)
        : null;
  }

  @Override
  protected MemorySegment createEvent(boolean timing, MemorySegment cell) {
    int flags = timing ? Cuda.CU_EVENT_DEFAULT() : Cuda.CU_EVENT_DISABLE_TIMING();
    check(Cuda.cuEventCreate(cell, flags), "cuEventCreate");
    return handleIn(cell);
  }

  @Override
  protected void destroyEvent(MemorySegment event) {
    checkRelease(Cuda.cuEventDestroy_v2(event), "cuEventDestroy");
  }

  @Override
  protected void recordEvent(MemorySegment event, MemorySegment stream) {
    check(Cuda.cuEventRecord(event, stream), "cuEventRecord");
  }

  @Override
  protected void waitForEvent(MemorySegment stream, MemorySegment event) {
    check(Cuda.cuStreamWaitEvent(stream, event, 0), "cuStreamWaitEvent");
  }

  @Override
  protected boolean queryEvent(MemorySegment event) {
    int status = Cuda.cuEventQuery(event);
    if (status == NEEDS_CONTEXT) {
      int token = enter();
      status = Cuda.cuEventQuery(event);
      leave(token);
    }
    if (status != 0 && status != Cuda.CUDA_ERROR_NOT_READY()) {
      throw scope.failure(status, "cuEventQuery");
    }
    return status == 0;
  }

  @Override
  protected void synchronizeEvent(MemorySegment event) {
    check(Cuda.cuEventSynchronize(event), "cuEventSynchronize");
  }

  @Override
  protected float elapsedMillis(MemorySegment start, MemorySegment end, MemorySegment cell) {
    check(
        CudaFeatures.ELAPSED_TIME_V2
            ? Cuda.cuEventElapsedTime_v2(cell, start, end)
            : Cuda.cuEventElapsedTime(cell, start, end),
        "cuEventElapsedTime");
    return cell.get(JAVA_FLOAT, 0);
  }

  @Override
  protected long allocate(long bytes, MemorySegment cell) {
    check(Cuda.cuMemAlloc_v2(cell, bytes), "cuMemAlloc");
    return cell.get(JAVA_LONG, 0);
  }

  @Override
  protected long allocateManaged(long bytes, MemorySegment cell) {
    // Without it, as on Windows, the host faults on managed memory whenever any kernel is running.
    if (device.attribute(Cuda.CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS()) == 0) {
      throw new UnavailableException(
          ForeignRuntime.CUDA,
          device.facts().name()
              + " cannot share managed memory with a running host here; use allocateShared");
    }
    check(Cuda.cuMemAllocManaged(cell, bytes, Cuda.CU_MEM_ATTACH_GLOBAL()), "cuMemAllocManaged");
    return cell.get(JAVA_LONG, 0);
  }

  @Override
  protected void free(long address) {
    checkRelease(Cuda.cuMemFree_v2(address), "cuMemFree");
  }

  @Override
  protected long freeMemoryBytes(MemorySegment cell) {
    check(Cuda.cuMemGetInfo_v2(cell, cell.asSlice(Long.BYTES)), "cuMemGetInfo");
    return cell.get(JAVA_LONG, 0);
  }

  @Override
  protected void linkReleases() {
    var _ =
        List.of(
            Cuda.cuMemFree_v2$handle(),
            Cuda.cuMemFreeHost$handle(),
            Cuda.cuModuleUnload$handle(),
            Cuda.cuGraphDestroy$handle(),
            Cuda.cuGraphExecDestroy$handle());
  }

  @Override
  protected long allocatePinned(long bytes, MemorySegment cell) {
    int flags = Cuda.CU_MEMHOSTALLOC_PORTABLE() | Cuda.CU_MEMHOSTALLOC_DEVICEMAP();
    check(Cuda.cuMemHostAlloc(cell, bytes, flags), "cuMemHostAlloc");
    return cell.get(JAVA_LONG, 0);
  }

  @Override
  protected void freePinned(long address) {
    checkRelease(Cuda.cuMemFreeHost(MemorySegment.ofAddress(address)), "cuMemFreeHost");
  }

  @Override
  protected @Nullable KnownMemory lookUp(long address) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes =
          arena.allocateFrom(
              JAVA_INT,
              Cuda.CU_POINTER_ATTRIBUTE_MEMORY_TYPE(),
              Cuda.CU_POINTER_ATTRIBUTE_IS_MANAGED(),
              Cuda.CU_POINTER_ATTRIBUTE_BUFFER_ID(),
              // Unlike cuMemGetAddressRange, these span a reserved range that is mapped in pieces.
              Cuda.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR(),
              Cuda.CU_POINTER_ATTRIBUTE_RANGE_SIZE());
      MemorySegment values = arena.allocate(JAVA_LONG, 5);
      long at = values.address();
      MemorySegment places = arena.allocateFrom(JAVA_LONG, at, at + 8, at + 16, at + 24, at + 32);
      check(Cuda.cuPointerGetAttributes(5, attributes, places, address), "cuPointerGetAttributes");
      long left =
          KnownMemory.bytesLeft(address, values.get(JAVA_LONG, 24), values.get(JAVA_LONG, 32));
      int type = values.get(JAVA_INT, 0);
      Place place =
          values.get(JAVA_INT, 8) != 0
              ? Place.MANAGED
              : type == Cuda.CU_MEMORYTYPE_HOST() ? Place.PINNED : Place.DEVICE;
      return type == 0 ? null : new KnownMemory(values.get(JAVA_LONG, 16), place, left);
    }
  }

  @Override
  protected boolean reachesPageableMemory() {
    return device.attribute(Cuda.CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS()) != 0;
  }

  @Override
  protected void enablePeerAccess(Driver peer, MemorySegment cell) {
    CudaDriver other = (CudaDriver) peer;
    if (other.device.id != device.id) {
      check(Cuda.cuDeviceCanAccessPeer(cell, device.id, other.device.id), "cuDeviceCanAccessPeer");
      if (cell.get(JAVA_INT, 0) != 0) {
        check(Cuda.cuCtxEnablePeerAccess(other.context, 0), "cuCtxEnablePeerAccess");
      }
    }
  }

  @Override
  protected void register(MemorySegment segment) {
    int flags = Cuda.CU_MEMHOSTREGISTER_PORTABLE() | Cuda.CU_MEMHOSTREGISTER_DEVICEMAP();
    // Without support the flag is an error, though a read-only view of writable pages needs none.
    if (segment.isReadOnly()
        && device.attribute(Cuda.CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED()) != 0) {
      flags |= Cuda.CU_MEMHOSTREGISTER_READ_ONLY();
    }
    check(Cuda.cuMemHostRegister_v2(segment, segment.byteSize(), flags), "cuMemHostRegister");
  }

  @Override
  protected void unregister(long address) {
    checkRelease(Cuda.cuMemHostUnregister(MemorySegment.ofAddress(address)), "cuMemHostUnregister");
  }

  @Override
  protected long deviceAddressOf(long hostAddress, MemorySegment cell) {
    check(
        Cuda.cuMemHostGetDevicePointer_v2(cell, MemorySegment.ofAddress(hostAddress), 0),
        "cuMemHostGetDevicePointer");
    return cell.get(JAVA_LONG, 0);
  }

  @Override
  protected void copy(long target, long source, long bytes, MemorySegment stream) {
    // Under unified addressing the driver tells the direction and the contexts from the addresses.
    check(Cuda.cuMemcpyAsync(target, source, bytes, stream), "cuMemcpyAsync");
  }

  @Override
  protected boolean copyRows(
      Rows source, Rows target, long width, long rows, MemorySegment stream) {
    if (!CudaFeatures.PITCHED_COPIES) {
      return false;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment copy = CUDA_MEMCPY2D_st.allocate(arena);
      CUDA_MEMCPY2D_st.srcMemoryType(copy, Cuda.CU_MEMORYTYPE_UNIFIED());
      CUDA_MEMCPY2D_st.srcDevice(copy, source.address());
      CUDA_MEMCPY2D_st.srcPitch(copy, source.pitch());
      CUDA_MEMCPY2D_st.dstMemoryType(copy, Cuda.CU_MEMORYTYPE_UNIFIED());
      CUDA_MEMCPY2D_st.dstDevice(copy, target.address());
      CUDA_MEMCPY2D_st.dstPitch(copy, target.pitch());
      CUDA_MEMCPY2D_st.WidthInBytes(copy, width);
      CUDA_MEMCPY2D_st.Height(copy, rows);
      int status = Cuda.cuMemcpy2DAsync_v2(copy, stream);
      // Within a device the driver may refuse any pitch that it did not choose itself.
      if (status == Cuda.CUDA_ERROR_INVALID_VALUE()) {
        return false;
      }
      check(status, "cuMemcpy2DAsync");
      return true;
    }
  }

  @Override
  protected void fill(long target, byte value, long bytes, MemorySegment stream) {
    check(Cuda.cuMemsetD8Async(target, value, bytes, stream), "cuMemsetD8Async");
  }

  @Override
  protected void fillInts(long target, int value, long count, MemorySegment stream) {
    check(Cuda.cuMemsetD32Async(target, value, count, stream), "cuMemsetD32Async");
  }

  @Override
  protected void launchJointly(
      BackendKernel kernel, KernelCall call, MemorySegment stream, GrowingScratch scratch) {
    CudaProgram.Function function = (CudaProgram.Function) kernel;
    function.allowSharedMemory(call.sharedMemoryBytes());
    JointLaunches.launch(function.handle(), call, stream, scratch);
  }

  @Override
  protected void launch(
      BackendKernel kernel, KernelCall call, MemorySegment stream, GrowingScratch scratch) {
    CudaProgram.Function function = (CudaProgram.Function) kernel;
    function.allowSharedMemory(call.sharedMemoryBytes());
    check(
        Cuda.cuLaunchKernel(
            function.handle(),
            (int) call.groupCount(0),
            (int) call.groupCount(1),
            (int) call.groupCount(2),
            call.groupExtent(0),
            call.groupExtent(1),
            call.groupExtent(2),
            call.sharedMemoryBytes(),
            stream,
            call.table(),
            MemorySegment.NULL),
        "cuLaunchKernel");
  }

  /** NVIDIA documents a copy within host memory as synchronous, even from {@code cuMemcpyAsync}. */
  @Override
  protected HostWait waitToCopy(Place one, Place other) {
    return one == Place.PINNED && other == Place.PINNED ? HostWait.OUTSIDE_GRAPHS : HostWait.NEVER;
  }

  @Override
  protected HostWait waitToFill(Place target) {
    return HostWait.NEVER;
  }

  @Override
  protected boolean keepsEventsDuringCapture() {
    return true;
  }

  @Override
  protected boolean canBlockOnEvents() {
    return true;
  }

  @Override
  protected boolean hasGraphs() {
    return CudaFeatures.GRAPHS;
  }

  @Override
  protected void beginCapture(MemorySegment stream) {
    check(Cuda.cuStreamBeginCapture_v2(stream, CAPTURE_MODE_RELAXED), "cuStreamBeginCapture");
  }

  @Override
  protected MemorySegment endCapture(MemorySegment stream, MemorySegment cell) {
    check(Cuda.cuStreamEndCapture(stream, cell), "cuStreamEndCapture");
    return handleIn(cell);
  }

  @Override
  protected boolean updatesNodes() {
    return GraphNodes.UPDATES;
  }

  @Override
  protected long latestNode(MemorySegment stream, Arena arena) {
    MemorySegment list = arena.allocate(JAVA_LONG);
    MemorySegment count = arena.allocate(JAVA_LONG);
    GraphNodes.dependencies(stream, list, count, arena);
    return onlyNode(list, count);
  }

  @Override
  protected void updateNode(
      MemorySegment executable,
      MemorySegment node,
      BackendKernel kernel,
      KernelCall call,
      Arena arena) {
    GraphNodes.update(executable, node, (CudaProgram.Function) kernel, call, arena);
  }

  @Override
  protected MemorySegment instantiateGraph(MemorySegment graph, MemorySegment cell) {
    check(Cuda.cuGraphInstantiateWithFlags(cell, graph, 0), "cuGraphInstantiateWithFlags");
    return handleIn(cell);
  }

  @Override
  protected void destroyGraph(MemorySegment graph) {
    checkRelease(Cuda.cuGraphDestroy(graph), "cuGraphDestroy");
  }

  @Override
  protected void launchGraph(MemorySegment executable, MemorySegment stream) {
    check(Cuda.cuGraphLaunch(executable, stream), "cuGraphLaunch");
  }

  @Override
  protected void destroyExecutable(MemorySegment executable) {
    checkRelease(Cuda.cuGraphExecDestroy(executable), "cuGraphExecDestroy");
  }
}
