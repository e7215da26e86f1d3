package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.BackendEvent;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.spi.Rows;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/** An in-order command queue, of which it holds a reference. */
final class OpenClQueue implements BackendStream.Direct, BackendStream.Mapping {
  private static final Traits TRAITS = new Traits(Set.of(ForeignRuntime.OPENCL), true, true);
  private static final int WIDEST_PATTERN = 16;
  private static final int QUEUED = OpenCl.CL_FALSE();
  private static final int BLOCKING = OpenCl.CL_TRUE();

  private final OpenClContext context;
  private final MemorySegment queue;
  private final LatestCommand latest;
  private final MemorySegment cell = Scratch.newCell();
  private final Runnable flush = this::flush;
  private final MemorySegment globalSize;
  private final MemorySegment localSize;

  OpenClQueue(OpenClContext context, MemorySegment queue) {
    this.context = context;
    this.queue = queue;
    this.latest = new LatestCommand(context);
    Arena arena = Arena.ofAuto();
    this.globalSize = arena.allocate(JAVA_LONG, 3);
    this.localSize = arena.allocate(JAVA_LONG, 3);
  }

  private void check(int status, String call) {
    context.check(status, call);
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public MemorySegment handle() {
    return queue;
  }

  @Override
  public Object identity() {
    return queue.address();
  }

  @Override
  public boolean canFollow(BackendStream other) {
    return other instanceof OpenClQueue peer
        && peer.context.handle.address() == context.handle.address();
  }

  @Override
  public void copy(
      BackendMemory source,
      long sourceOffset,
      BackendMemory target,
      long targetOffset,
      long bytes) {
    MemorySegment out = latest.out();
    int status =
        OpenCl.clEnqueueCopyBuffer(
            queue,
            source.handle(),
            target.handle(),
            sourceOffset,
            targetOffset,
            bytes,
            0,
            NULL,
            out);
    latest.queued(status, "clEnqueueCopyBuffer", out);
  }

  @Override
  public boolean copyRows(Rows source, Rows target, long width, long rows) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = latest.out();
      latest.queued(
          OpenCl.clEnqueueCopyBufferRect(
              queue,
              source.memory().handle(),
              target.memory().handle(),
              arena.allocateFrom(JAVA_LONG, source.offset(), 0, 0),
              arena.allocateFrom(JAVA_LONG, target.offset(), 0, 0),
              arena.allocateFrom(JAVA_LONG, width, rows, 1),
              source.pitch(),
              0,
              target.pitch(),
              0,
              0,
              NULL,
              out),
          "clEnqueueCopyBufferRect",
          out);
      return true;
    }
  }

  @Override
  public void upload(
      BackendMemory host, long hostOffset, BackendMemory target, long targetOffset, long bytes) {
    MemorySegment from = MemorySegment.ofAddress(host.host().address() + hostOffset);
    MemorySegment out = latest.out();
    int status =
        OpenCl.clEnqueueWriteBuffer(
            queue, target.handle(), QUEUED, targetOffset, bytes, from, 0, NULL, out);
    latest.queued(status, "clEnqueueWriteBuffer", out);
  }

  @Override
  public void download(
      BackendMemory source, long sourceOffset, BackendMemory host, long hostOffset, long bytes) {
    MemorySegment to = MemorySegment.ofAddress(host.host().address() + hostOffset);
    MemorySegment out = latest.out();
    int status =
        OpenCl.clEnqueueReadBuffer(
            queue, source.handle(), QUEUED, sourceOffset, bytes, to, 0, NULL, out);
    latest.queued(status, "clEnqueueReadBuffer", out);
  }

  @Override
  public void write(MemorySegment source, BackendMemory target, long targetOffset, long bytes) {
    check(
        OpenCl.clEnqueueWriteBuffer(
            queue, target.handle(), BLOCKING, targetOffset, bytes, source, 0, NULL, NULL),
        "clEnqueueWriteBuffer");
    // Its return promises only that the source is free; Intel's small writes land later.
    synchronize();
  }

  @Override
  public void read(BackendMemory source, long sourceOffset, MemorySegment target, long bytes) {
    check(
        OpenCl.clEnqueueReadBuffer(
            queue, source.handle(), BLOCKING, sourceOffset, bytes, target, 0, NULL, NULL),
        "clEnqueueReadBuffer");
    latest.check();
  }

  @Override
  public long map(BackendMemory memory, long offset, long bytes, boolean forWriting) {
    long flags = forWriting ? OpenCl.CL_MAP_WRITE_INVALIDATE_REGION() : OpenCl.CL_MAP_READ();
    return context.map(queue, memory.handle(), flags, offset, bytes);
  }

  @Override
  public void unmap(BackendMemory memory, long address) {
    int status = tryToUnmap(memory, address);
    if (status != 0) {
      // Left mapped, the memory could never be used again.
      var _ = tryToUnmap(memory, address);
      check(status, "clEnqueueUnmapMemObject");
    }
    synchronize();
  }

  private int tryToUnmap(BackendMemory memory, long address) {
    MemorySegment mapped = MemorySegment.ofAddress(address);
    return OpenCl.clEnqueueUnmapMemObject(queue, memory.handle(), mapped, 0, NULL, NULL);
  }

  @Override
  public void fill(BackendMemory target, long offset, long bytes, byte value) {
    cell.fill(value);
    fillFromCell(target, offset, bytes);
  }

  @Override
  public void fillInts(BackendMemory target, long offset, long bytes, int value) {
    for (int at = 0; at < WIDEST_PATTERN; at += Integer.BYTES) {
      cell.set(JAVA_INT, at, value);
    }
    fillFromCell(target, offset, bytes);
  }

  private void fillFromCell(BackendMemory target, long offset, long bytes) {
    // Drivers write one pattern at a time, so use the widest that divides the range.
    long width = Long.lowestOneBit(offset | bytes | WIDEST_PATTERN);
    // On macOS a fill that is given no event corrupts data; there every command gets one.
    MemorySegment out = latest.out();
    int status =
        OpenCl.clEnqueueFillBuffer(
            queue, target.handle(), cell, width, offset, bytes, 0, NULL, out);
    latest.queued(status, "clEnqueueFillBuffer", out);
  }

  @Override
  public void launch(BackendKernel kernel, KernelCall call) {
    for (int axis = 0; axis < call.dimensions(); axis++) {
      globalSize.setAtIndex(JAVA_LONG, axis, call.groupCount(axis) * call.groupExtent(axis));
      localSize.setAtIndex(JAVA_LONG, axis, call.groupExtent(axis));
    }
    MemorySegment out = latest.out();
    int status;
    try {
      status = ((OpenClKernel) kernel).enqueue(queue, call, globalSize, localSize, out);
    } catch (DeviceException e) {
      throw context.diagnosed(e);
    }
    latest.queued(status, "clEnqueueNDRangeKernel", out);
  }

  @Override
  public void takeFromHost(BackendMemory memory) {
    ((OpenClHostBuffer) memory).unmapOn(queue, cell);
    // Other queues may come to wait on the unmap. It has been queued, so this must not throw.
    Undo.quietly(flush);
  }

  @Override
  public void followHandover(BackendMemory memory) {
    waitFor(((OpenClHostBuffer) memory).handover());
  }

  @Override
  public BackendEvent newEvent() {
    return new OpenClEvent(context.quirks.nanosPerTick());
  }

  @Override
  public void record(BackendEvent event) {
    OpenClEvent marker = (OpenClEvent) event;
    marker.release();
    MemorySegment out = Scratch.ofThread();
    check(OpenCl.clEnqueueMarkerWithWaitList(queue, 0, NULL, out), "clEnqueueMarkerWithWaitList");
    marker.take(out);
    flush();
    latest.check();
  }

  private void flush() {
    check(OpenCl.clFlush(queue), "clFlush");
  }

  @Override
  public void waitFor(BackendEvent event) {
    waitForList(((OpenClEvent) event).listIn(cell));
  }

  private void waitForList(MemorySegment list) {
    MemorySegment out = latest.out();
    latest.queued(
        OpenCl.clEnqueueBarrierWithWaitList(queue, 1, list, out),
        "clEnqueueBarrierWithWaitList",
        out);
  }

  @Override
  public void waitForForeign(MemorySegment event) {
    OpenClEvent.prepareForeign(context, event);
    context.watchesCommands = true;
    cell.set(JAVA_LONG, 0, event.address());
    waitForList(cell);
  }

  @Override
  public BackendEvent newCompleteEvent() {
    return OpenClEvent.complete(context);
  }

  @Override
  public void synchronize() {
    context.finish(queue);
    latest.check();
  }

  @Override
  public void release() {
    latest.release();
    check(OpenCl.clReleaseCommandQueue(queue), "clReleaseCommandQueue");
  }
}
