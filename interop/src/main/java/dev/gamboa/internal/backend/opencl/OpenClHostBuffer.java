package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.MemorySegment.NULL;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceType;
import dev.gamboa.internal.backend.common.HostBlock;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.support.Segments;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@code cl_mem} that the host uses too. It is mapped whenever it is the host's turn. */
final class OpenClHostBuffer extends OpenClBuffer implements BackendMemory.Mapped {
  /** Integrated GPUs use host memory in place only if it is page-aligned and of whole lines. */
  private static final int CACHE_LINE_BYTES = 64;

  private final OpenClContext context;
  private final long byteSize;
  private final @Nullable HostBlock block;
  private MemorySegment host;
  private boolean mapped;
  private final Consumer<MemorySegment> mapOn = this::mapOn;

  /** The latest unmap, for other queues to wait on. */
  private final OpenClEvent handover = new OpenClEvent();

  private OpenClHostBuffer(
      OpenClContext context,
      long flags,
      long byteSize,
      MemorySegment host,
      @Nullable HostBlock block) {
    super(context.createBuffer(flags, byteSize, host), true);
    this.context = context;
    this.byteSize = byteSize;
    this.host = host;
    this.block = block;
  }

  /** Shares existing memory, which mapping is then bound to give the address of. */
  static OpenClHostBuffer over(
      OpenClContext context, MemorySegment host, @Nullable HostBlock block) {
    long access =
        host.isReadOnly()
            ? OpenCl.CL_MEM_READ_ONLY() | OpenCl.CL_MEM_HOST_READ_ONLY()
            : OpenCl.CL_MEM_READ_WRITE();
    var buffer =
        new OpenClHostBuffer(
            context, access | OpenCl.CL_MEM_USE_HOST_PTR(), host.byteSize(), host, block);
    return host.isReadOnly() ? buffer : buffer.firstMapped();
  }

  /** Allocates memory that stays mapped; GPU drivers pin what is allocated this way. */
  static OpenClHostBuffer pinned(OpenClContext context, long byteSize) {
    long flags = OpenCl.CL_MEM_READ_WRITE() | OpenCl.CL_MEM_ALLOC_HOST_PTR();
    return new OpenClHostBuffer(context, flags, byteSize, NULL, null).firstMapped();
  }

  private OpenClHostBuffer firstMapped() {
    Undo.ifFails(this::returnToHost, super::release);
    return this;
  }

  @Override
  public MemorySegment host() {
    return host;
  }

  @Override
  public boolean isZeroCopy() {
    DeviceFacts facts = context.device.facts();
    boolean aligned =
        host.address() % HostBlock.PAGE_BYTES == 0 && byteSize % CACHE_LINE_BYTES == 0;
    return facts.hasUnifiedMemory() && (facts.type() == DeviceType.CPU || aligned);
  }

  void unmapOn(MemorySegment queue, MemorySegment cell) {
    if (mapped) {
      handover.release();
      context.check(
          OpenCl.clEnqueueUnmapMemObject(queue, handle(), host, 0, NULL, cell),
          "clEnqueueUnmapMemObject");
      mapped = false;
      handover.take(cell);
    }
  }

  OpenClEvent handover() {
    return handover;
  }

  @Override
  public void returnToHost() {
    context.onServiceQueue(mapOn);
  }

  private void mapOn(MemorySegment queue) {
    long flags = OpenCl.CL_MAP_READ() | OpenCl.CL_MAP_WRITE();
    long address = context.map(queue, handle(), flags, 0, byteSize);
    if (address != host.address()) {
      host = Segments.at(address, byteSize);
    }
    mapped = true;
  }

  @Override
  public void release() {
    try {
      if (!host.isReadOnly()) {
        context.onServiceQueue(
            queue -> {
              unmapOn(queue, Scratch.ofThread());
              context.finish(queue);
            });
        handover.release();
      }
      super.release();
    } catch (DeviceException e) {
      throw e instanceof DeviceLostException ? e : context.diagnosed(e);
    }
    if (block != null) {
      block.release();
    }
  }
}
