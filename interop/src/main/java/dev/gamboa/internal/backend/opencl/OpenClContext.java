package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.PlatformInfo;
import dev.gamboa.device.StreamOption;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.HostBlock;
import dev.gamboa.internal.backend.common.Libraries;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** One device of an OpenCL context, of which it holds a reference. */
final class OpenClContext implements BackendContext {
  final OpenClDevice device;
  final MemorySegment deviceId;
  final MemorySegment handle;
  final Quirks quirks;
  private final Traits traits;

  /** Whether each command gets an event, for {@link LatestCommand}. */
  volatile boolean watchesCommands;

  /** For maps and unmaps that belong to no stream. Guarded by this. */
  private MemorySegment serviceQueue = MemorySegment.NULL;

  OpenClContext(OpenClDevice device, MemorySegment deviceId, MemorySegment handle) {
    DeviceFacts facts = device.facts();
    this.device = device;
    this.deviceId = deviceId;
    this.handle = handle;
    this.quirks = Quirks.of(facts);
    this.watchesCommands = !quirks.failsOnlyAfterEvents() && !quirks.finishReportsFailure();
    this.traits =
        new Traits(false, facts.type() == DeviceType.CPU && facts.hasUnifiedMemory(), false);
  }

  /** Staging memory of a CPU device, which has no use for pinning. */
  private record Unpinned(HostBlock block) implements BackendMemory {
    @Override
    public MemorySegment handle() {
      return MemorySegment.NULL;
    }

    @Override
    public MemorySegment host() {
      return block.segment();
    }

    @Override
    public boolean isZeroCopy() {
      return true;
    }

    @Override
    public void release() {
      block.release();
    }
  }

  void check(int status, String call) {
    if (status != 0) {
      throw diagnosed(OpenClStatus.failure(status, call));
    }
  }

  /** Does what {@link OpenClStatus#create} does, for an object of this context. */
  MemorySegment create(String call, UnaryOperator<MemorySegment> function) {
    try {
      return OpenClStatus.create(call, function);
    } catch (DeviceException e) {
      throw diagnosed(e);
    }
  }

  /**
   * After a kernel's fault, NVIDIA's driver claims a lack of resources in any call. Only then does
   * an empty queue fail too.
   */
  DeviceException diagnosed(DeviceException failure) {
    if (failure.status() != OpenCl.CL_OUT_OF_RESOURCES()) {
      return failure;
    }
    return works() ? failure : OpenClStatus.commandFailure(failure.status(), failure.call());
  }

  /** The user's call may have been given any queue or event, so its status proves no loss. */
  @Override
  public CallerScope callerScope(@Nullable ForeignRuntime runtime) {
    return (status, call) -> {
      DeviceException failure = OpenClStatus.failure(status, call);
      return failure instanceof DeviceLostException && works()
          ? new DeviceException(ForeignRuntime.OPENCL, call, status, failure.statusName(), "")
          : diagnosed(failure);
    };
  }

  private boolean works() {
    MemorySegment queue = OpenCl.clCreateCommandQueue(handle, deviceId, 0, MemorySegment.NULL);
    boolean works = queue.address() != 0 && OpenCl.clFinish(queue) == 0;
    if (queue.address() != 0) {
      var _ = OpenCl.clReleaseCommandQueue(queue);
    }
    return works;
  }

  /** Runs blocking calls on the service queue, one thread at a time, as some drivers need. */
  synchronized void onServiceQueue(Consumer<MemorySegment> calls) {
    if (serviceQueue.address() == 0) {
      serviceQueue = createQueue(0);
    }
    calls.accept(serviceQueue);
  }

  /** Waits for all the work on a queue. */
  void finish(MemorySegment queue) {
    if (!quirks.finishSkipsFlushedWork()) {
      OpenClStatus.checkWait(OpenCl.clFinish(queue), "clFinish");
      return;
    }
    MemorySegment cell = Scratch.ofThread();
    check(
        OpenCl.clEnqueueMarkerWithWaitList(queue, 0, MemorySegment.NULL, cell),
        "clEnqueueMarkerWithWaitList");
    OpenClEvent marker = new OpenClEvent();
    marker.take(cell);
    try {
      check(OpenCl.clFlush(queue), "clFlush");
      marker.await();
    } finally {
      Undo.quietly(marker::release);
    }
  }

  /** Waits for a queue, maps a range of a buffer, and returns its address. */
  long map(MemorySegment queue, MemorySegment buffer, long flags, long offset, long bytes) {
    MemorySegment status = Scratch.ofThread();
    MemorySegment none = MemorySegment.NULL;
    long address =
        OpenCl.clEnqueueMapBuffer(
                queue, buffer, OpenCl.CL_TRUE(), flags, offset, bytes, 0, none, none, status)
            .address();
    check(status.get(JAVA_INT, 0), "clEnqueueMapBuffer");
    return address;
  }

  private MemorySegment createQueue(long properties) {
    return create(
        "clCreateCommandQueue",
        status -> OpenCl.clCreateCommandQueue(handle, deviceId, properties, status));
  }

  private MemorySegment createUrgentQueue(long flags) {
    if (!device.facts().extensions().contains("cl_khr_priority_hints")) {
      throw new UnavailableException(
          ForeignRuntime.OPENCL,
          device.facts().name() + " has no stream priorities, which take cl_khr_priority_hints");
    }
    Libraries.require(
        ForeignRuntime.OPENCL, OpenCl.library(), "clCreateCommandQueueWithProperties");
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment properties =
          arena.allocateFrom(
              JAVA_LONG,
              OpenCl.CL_QUEUE_PROPERTIES(),
              flags,
              OpenCl.CL_QUEUE_PRIORITY_KHR(),
              OpenCl.CL_QUEUE_PRIORITY_HIGH_KHR(),
              0);
      return create(
          "clCreateCommandQueueWithProperties",
          status ->
              OpenCl.clCreateCommandQueueWithProperties(handle, deviceId, properties, status));
    }
  }

  @Override
  public Traits traits() {
    return traits;
  }

  @Override
  public MemorySegment platformHandle() {
    return device.platform;
  }

  @Override
  public MemorySegment deviceHandle(ForeignRuntime runtime) {
    return deviceId;
  }

  @Override
  public MemorySegment contextHandle() {
    return handle;
  }

  @Override
  public BackendStream newStream(@Nullable ForeignRuntime runtime, Set<StreamOption> options) {
    long flags = options.contains(StreamOption.TIMING) ? OpenCl.CL_QUEUE_PROFILING_ENABLE() : 0;
    return new OpenClQueue(
        this,
        options.contains(StreamOption.HIGH_PRIORITY)
            ? createUrgentQueue(flags)
            : createQueue(flags));
  }

  @Override
  public BackendStream adoptStream(ForeignRuntime runtime, MemorySegment queue) {
    check(OpenCl.clRetainCommandQueue(queue), "clRetainCommandQueue");
    return new OpenClQueue(this, queue);
  }

  MemorySegment createBuffer(long flags, long byteSize, MemorySegment host) {
    return create(
        "clCreateBuffer", status -> OpenCl.clCreateBuffer(handle, flags, byteSize, host, status));
  }

  @Override
  public long freeMemoryBytes() {
    return device.freeMemoryBytes();
  }

  @Override
  public BackendMemory allocate(long byteSize) {
    return new OpenClBuffer(
        createBuffer(OpenCl.CL_MEM_READ_WRITE(), byteSize, MemorySegment.NULL), true);
  }

  @Override
  public BackendMemory allocateShared(long byteSize) {
    HostBlock block = HostBlock.allocate(ForeignRuntime.OPENCL, byteSize);
    return Undo.onFailure(
        () -> OpenClHostBuffer.over(this, block.segment(), block), block::release);
  }

  @Override
  public BackendMemory allocateStaging(long byteSize) {
    return traits.usesHostMemory()
        ? new Unpinned(HostBlock.allocate(ForeignRuntime.OPENCL, byteSize))
        : OpenClHostBuffer.pinned(this, byteSize);
  }

  @Override
  public BackendMemory register(MemorySegment segment) {
    DeviceFacts facts = device.facts();
    if (!segment.isReadOnly() || facts.type() == DeviceType.CPU) {
      return OpenClHostBuffer.over(this, segment, null);
    }
    // A GPU's driver pins at first use, where a refusal of read-only pages would fail a kernel.
    if (!facts.hasUnifiedMemory()) {
      return pinnedCopyOf(segment);
    }
    BackendMemory memory = OpenClHostBuffer.over(this, segment, null);
    Undo.ifFails(() -> onServiceQueue(queue -> pinNow(queue, memory)), memory::release);
    return memory;
  }

  private void pinNow(MemorySegment queue, BackendMemory memory) {
    MemorySegment list = Scratch.ofThread();
    list.set(ADDRESS, 0, memory.handle());
    MemorySegment none = MemorySegment.NULL;
    check(
        OpenCl.clEnqueueMigrateMemObjects(queue, 1, list, 0, 0, none, none),
        "clEnqueueMigrateMemObjects");
    // No kernel runs on this queue, so a failure here is not a fault.
    check(OpenCl.clFinish(queue), "clFinish");
  }

  @Override
  public BackendMemory pinnedCopyOf(MemorySegment segment) {
    long flags =
        OpenCl.CL_MEM_READ_ONLY() | OpenCl.CL_MEM_ALLOC_HOST_PTR() | OpenCl.CL_MEM_COPY_HOST_PTR();
    return new OpenClBuffer(createBuffer(flags, segment.byteSize(), segment), true);
  }

  @Override
  public BackendMemory borrow(MemorySegment memory, long byteSize) {
    if (memory.address() != 0) {
      ObjectInfo info = ObjectInfo.ofMemory(memory);
      Validate.isTrue(
          info.int32(OpenCl.CL_MEM_TYPE()) == OpenCl.CL_MEM_OBJECT_BUFFER(),
          "The cl_mem is not a buffer");
      Validate.isTrue(
          info.int64(OpenCl.CL_MEM_CONTEXT()) == handle.address(),
          "The cl_mem is not of the stream's context");
      long size = info.int64(OpenCl.CL_MEM_SIZE());
      Validate.isTrue(byteSize <= size, "The cl_mem has %s bytes, not %s", size, byteSize);
      MemorySegment parent = info.handle(OpenCl.CL_MEM_ASSOCIATED_MEMOBJECT());
      if (parent.address() != 0) {
        return new OpenClBuffer(memory, false, parent, info.int64(OpenCl.CL_MEM_OFFSET()));
      }
    }
    return new OpenClBuffer(memory, false);
  }

  @Override
  public Built<BackendProgram> compile(Compilation source) {
    return OpenClProgram.compile(this, source);
  }

  @Override
  public BackendProgram load(byte[] binary) {
    return OpenClProgram.load(this, SealedBinary.open(binary));
  }

  @Override
  public String compilerIdentity() {
    PlatformInfo platform = device.facts().platform();
    // PoCL has a cache of its own, and compiles every kernel again to give out a binary.
    if (platform.name().equals("Portable Computing Language")) {
      return "";
    }
    return platform.name() + " " + platform.version() + " " + device.facts().version();
  }

  @Override
  public synchronized void release() {
    if (serviceQueue.address() != 0) {
      check(OpenCl.clReleaseCommandQueue(serviceQueue), "clReleaseCommandQueue");
      serviceQueue = MemorySegment.NULL;
    }
    check(OpenCl.clReleaseContext(handle), "clReleaseContext");
  }
}
