package dev.gamboa.internal.backend.cudalike;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.BackendEvent;
import dev.gamboa.internal.backend.BackendKernel;
import dev.gamboa.internal.backend.BackendMemory;
import dev.gamboa.internal.backend.BackendMemory.Place;
import dev.gamboa.internal.backend.BackendStream;
import dev.gamboa.internal.backend.GrowingScratch;
import dev.gamboa.internal.backend.HostWait;
import dev.gamboa.internal.backend.KernelCall;
import dev.gamboa.internal.backend.Rows;
import dev.gamboa.internal.backend.Scratch;
import java.lang.foreign.MemorySegment;

/** A CUDA or HIP stream. */
final class DriverStream implements BackendStream {
  private final Driver driver;
  private final MemorySegment handle;
  private final boolean owned;
  private final boolean timing;
  private final MemorySegment cell = Scratch.newCell();
  private final GrowingScratch launchScratch = new GrowingScratch();

  DriverStream(Driver driver, MemorySegment handle, boolean owned, boolean timing) {
    this.driver = driver;
    this.handle = handle;
    this.owned = owned;
    this.timing = timing;
  }

  @Override
  public MemorySegment handle() {
    return handle;
  }

  @Override
  public boolean offers(ForeignRuntime runtime) {
    return runtime != ForeignRuntime.HSA;
  }

  @Override
  public boolean canFollow(BackendStream other) {
    return other instanceof DriverStream stream && driver.isSameRuntime(stream.driver);
  }

  @Override
  public HostWait waitToCopy(BackendMemory one, BackendMemory other) {
    return one.place() == Place.PAGEABLE || other.place() == Place.PAGEABLE
        ? HostWait.ALWAYS
        : driver.waitToCopy(one.place(), other.place());
  }

  @Override
  public HostWait waitToFill(BackendMemory target) {
    return driver.waitToFill(target.place());
  }

  @Override
  public void copy(
      BackendMemory source,
      long sourceOffset,
      BackendMemory target,
      long targetOffset,
      long bytes) {
    long from = source.handle().address() + sourceOffset;
    long to = target.handle().address() + targetOffset;
    int token = driver.enter(cell);
    try {
      driver.copy(to, from, bytes, handle);
    } finally {
      driver.leave(token, cell);
    }
  }

  @Override
  public boolean copyRows(Rows source, Rows target, long width, long rows) {
    int token = driver.enter(cell);
    try {
      return driver.copyRows(source, target, width, rows, handle);
    } finally {
      driver.leave(token, cell);
    }
  }

  @Override
  public void fill(BackendMemory target, long offset, long bytes, byte value) {
    int token = driver.enter(cell);
    try {
      driver.checkCapturedFill(target.place(), handle, cell);
      driver.fill(target.handle().address() + offset, value, bytes, handle);
    } finally {
      driver.leave(token, cell);
    }
  }

  @Override
  public void launch(BackendKernel kernel, KernelCall call) {
    int token = driver.enter(cell);
    try {
      driver.launch(kernel, call, handle, launchScratch);
    } finally {
      driver.leave(token, cell);
    }
  }

  void launchGraph(MemorySegment executable) {
    int token = driver.enter(cell);
    try {
      driver.launchGraph(executable, handle);
    } finally {
      driver.leave(token, cell);
    }
  }

  @Override
  public BackendEvent newEvent() {
    return new DriverEvent(driver, driver.call(out -> driver.createEvent(timing, out)));
  }

  @Override
  public void record(BackendEvent event) {
    int token = driver.enter(cell);
    try {
      driver.recordEvent(((DriverEvent) event).handle(), handle);
    } finally {
      driver.leave(token, cell);
    }
  }

  @Override
  public void waitFor(BackendEvent event) {
    int token = driver.enter(cell);
    try {
      driver.waitForEvent(handle, ((DriverEvent) event).handle());
    } finally {
      driver.leave(token, cell);
    }
  }

  @Override
  public void synchronize() {
    MemorySegment own = Scratch.ofThread();
    long state = driver.enterRelaxed(own);
    try {
      driver.synchronizeStream(handle);
    } finally {
      driver.leaveRelaxed(state, own);
    }
  }

  @Override
  public boolean isCapturing() {
    int token = driver.enter(cell);
    try {
      return driver.isCapturing(handle, cell);
    } finally {
      driver.leave(token, cell);
    }
  }

  @Override
  public boolean keepsEventsDuringCapture() {
    return driver.keepsEventsDuringCapture();
  }

  @Override
  public boolean canBlockOnEvents() {
    return driver.canBlockOnEvents();
  }

  @Override
  public void release() {
    if (owned) {
      driver.run(() -> driver.destroyStream(handle));
    }
  }
}
