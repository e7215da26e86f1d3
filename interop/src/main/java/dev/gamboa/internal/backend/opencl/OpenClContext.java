package dev.gamboa.internal.backend.opencl;

import static dev.gamboa.internal.backend.opencl.OpenClStatus.check;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.PlatformInfo;
import dev.gamboa.device.Source;
import dev.gamboa.internal.backend.BackendContext;
import dev.gamboa.internal.backend.BackendMemory;
import dev.gamboa.internal.backend.BackendProgram;
import dev.gamboa.internal.backend.BackendStream;
import dev.gamboa.internal.backend.DeviceFacts;
import dev.gamboa.internal.backend.HostBlock;
import dev.gamboa.internal.backend.Scratch;
import dev.gamboa.internal.backend.Undo;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** One device of an OpenCL context, of which it holds a reference. */
final class OpenClContext implements BackendContext {
  final OpenClDevice device;
  final MemorySegment deviceId;
  final MemorySegment handle;
  private final Traits traits;

  /** In rusticl of Mesa 22.3, {@code clFinish} does not wait for work that was already flushed. */
  private final boolean finishSkipsFlushedWork;

  /** For maps and unmaps that belong to no stream. Guarded by this. */
  private MemorySegment serviceQueue = MemorySegment.NULL;

  OpenClContext(OpenClDevice device, MemorySegment deviceId, MemorySegment handle) {
    DeviceFacts facts = device.facts();
    this.device = device;
    this.deviceId = deviceId;
    this.handle = handle;
    this.finishSkipsFlushedWork = facts.platform().name().equals("rusticl");
    // Only there is a blocking copy on an idle queue a plain memcpy, fit for a critical call.
    this.traits =
        new Traits(false, true, facts.type() == DeviceType.CPU && facts.hasUnifiedMemory(), true);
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
    if (!finishSkipsFlushedWork) {
      check(OpenCl.clFinish(queue), "clFinish");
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

  private MemorySegment createQueue(long properties) {
    return OpenClStatus.create(
        "clCreateCommandQueue",
        status -> OpenCl.clCreateCommandQueue(handle, deviceId, properties, status));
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
  public BackendStream newStream(@Nullable ForeignRuntime runtime, boolean timing) {
    return new OpenClQueue(this, createQueue(timing ? OpenCl.CL_QUEUE_PROFILING_ENABLE() : 0));
  }

  @Override
  public BackendStream adoptStream(ForeignRuntime runtime, MemorySegment queue) {
    check(OpenCl.clRetainCommandQueue(queue), "clRetainCommandQueue");
    return new OpenClQueue(this, queue);
  }

  MemorySegment createBuffer(long flags, long byteSize, MemorySegment host) {
    return OpenClStatus.create(
        "clCreateBuffer", status -> OpenCl.clCreateBuffer(handle, flags, byteSize, host, status));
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
    return OpenClHostBuffer.pinned(this, byteSize);
  }

  @Override
  public BackendMemory register(MemorySegment segment) {
    return OpenClHostBuffer.over(this, segment, null);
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
    }
    return new OpenClBuffer(memory, false);
  }

  @Override
  public BackendProgram compile(Source.Language language, String text, List<String> options) {
    return device.guard.around(() -> OpenClProgram.compile(this, language, text, options));
  }

  @Override
  public BackendProgram load(byte[] binary) {
    return device.guard.around(() -> OpenClProgram.load(this, SealedBinary.open(binary)));
  }

  @Override
  public String compilerIdentity() {
    PlatformInfo platform = device.facts().platform();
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
