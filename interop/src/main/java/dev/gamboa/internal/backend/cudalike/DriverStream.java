package dev.gamboa.internal.backend.cudalike;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.GrowingScratch;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.BackendEvent;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.BackendMemory.Place;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.spi.Rows;
import dev.gamboa.internal.spi.StreamOrigin;
import dev.gamboa.internal.support.Carriers;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A CUDA or HIP stream. It is not direct: a pageable copy may block, or fail if partly pinned. */
final class DriverStream
    implements BackendStream.Capturable, BackendStream.Joint, BackendStream.Blocking {
  private static final Set<ForeignRuntime> RUNTIMES =
      Set.of(ForeignRuntime.CUDA, ForeignRuntime.CUDA_DRIVER, ForeignRuntime.HIP);

  /** The default streams have no ids, and each thread has a per-thread one. */
  private record DefaultStream(@Nullable Thread owner) {}

  private final Driver driver;
  private final MemorySegment handle;
  private final boolean owned;
  private final boolean timing;
  private final @Nullable Thread owner;
  private final Traits traits;
  private final GrowingScratch launchScratch = new GrowingScratch();

  DriverStream(Driver driver, MemorySegment handle, boolean owned, boolean timing) {
    this.driver = driver;
    this.handle = handle;
    this.owned = owned;
    this.timing = timing;
    this.owner = handle.address() == StreamOrigin.PER_THREAD_STREAM ? Thread.currentThread() : null;
    this.traits = new Traits(RUNTIMES, true, driver.canBlockOnEvents());
  }

  @Override
  public MemorySegment handle() {
    return handle;
  }

  @Override
  public Traits traits() {
    return traits;
  }

  @Override
  public @Nullable Thread owner() {
    return owner;
  }

  @Override
  public @Nullable Object identity() {
    if (!StreamOrigin.isDefaultStream(handle)) {
      return isCapturing() ? null : driver.idOf(handle, Scratch.ofThread());
    }
    return owner != null && isCapturing() ? null : new DefaultStream(owner);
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
    if (Carriers.mayMove()) {
      Carriers.runBriefly(() -> copy(source, sourceOffset, target, targetOffset, bytes));
      return;
    }
    long from = source.handle().address() + sourceOffset;
    long to = target.handle().address() + targetOffset;
    int token = driver.enter();
    try {
      driver.copy(to, from, bytes, handle);
    } finally {
      driver.leave(token);
    }
  }

  @Override
  public boolean copyRows(Rows source, Rows target, long width, long rows) {
    return driver.ask(_ -> driver.copyRows(source, target, width, rows, handle));
  }

  @Override
  public void fill(BackendMemory target, long offset, long bytes, byte value) {
    if (Carriers.mayMove()) {
      Carriers.runBriefly(() -> fill(target, offset, bytes, value));
      return;
    }
    int token = driver.enter();
    try {
      driver.checkCapturedFill(target.place(), handle, Scratch.ofThread());
      driver.fill(target.handle().address() + offset, value, bytes, handle);
    } finally {
      driver.leave(token);
    }
  }

  @Override
  public void fillInts(BackendMemory target, long offset, long bytes, int value) {
    if (Carriers.mayMove()) {
      Carriers.runBriefly(() -> fillInts(target, offset, bytes, value));
      return;
    }
    int token = driver.enter();
    try {
      driver.checkCapturedFill(target.place(), handle, Scratch.ofThread());
      driver.fillInts(target.handle().address() + offset, value, bytes / Integer.BYTES, handle);
    } finally {
      driver.leave(token);
    }
  }

  @Override
  public void launchJointly(BackendKernel kernel, KernelCall call) {
    if (Carriers.mayMove()) {
      Carriers.runBriefly(() -> launchJointly(kernel, call));
      return;
    }
    int token = driver.enter();
    try {
      driver.launchJointly(kernel, call, handle, launchScratch);
    } finally {
      driver.leave(token);
    }
  }

  @Override
  public void launch(BackendKernel kernel, KernelCall call) {
    if (Carriers.mayMove()) {
      Carriers.runBriefly(() -> launch(kernel, call));
      return;
    }
    int token = driver.enter();
    try {
      driver.launch(kernel, call, handle, launchScratch);
    } finally {
      driver.leave(token);
    }
  }

  void launchGraph(MemorySegment executable) {
    if (Carriers.mayMove()) {
      Carriers.runBriefly(() -> launchGraph(executable));
      return;
    }
    int token = driver.enter();
    try {
      driver.launchGraph(executable, handle);
    } finally {
      driver.leave(token);
    }
  }

  @Override
  public BackendEvent newEvent() {
    MemorySegment spare = owned ? null : driver.spareEvents.poll();
    return spare != null ? new DriverEvent(driver, spare, true) : newCompleteEvent();
  }

  @Override
  public BackendEvent newCompleteEvent() {
    return new DriverEvent(driver, driver.ask(out -> driver.createEvent(timing, out)), !owned);
  }

  @Override
  public void record(BackendEvent event) {
    if (Carriers.mayMove()) {
      Carriers.runBriefly(() -> record(event));
      return;
    }
    int token = driver.enter();
    try {
      if (owned) {
        driver.recordEvent(event.handle(), handle);
      } else {
        driver.recordOnAdopted(event.handle(), handle);
      }
    } finally {
      driver.leave(token);
    }
  }

  @Override
  public void waitFor(BackendEvent event) {
    waitForForeign(event.handle());
  }

  @Override
  public void waitForForeign(MemorySegment event) {
    if (Carriers.mayMove()) {
      Carriers.runBriefly(() -> waitForForeign(event));
      return;
    }
    int token = driver.enter();
    try {
      driver.waitForEvent(handle, event);
    } finally {
      driver.leave(token);
    }
  }

  @Override
  public void synchronize() {
    if (Carriers.mayMove()) {
      Carriers.runBriefly(this::synchronize);
      return;
    }
    MemorySegment own = Scratch.ofThread();
    long state = driver.enterRelaxed(own);
    try {
      driver.synchronizeStream(handle);
    } finally {
      driver.leaveRelaxed(state, own);
    }
  }

  @Override
  public void read(BackendMemory source, long sourceOffset, MemorySegment target, long bytes) {
    if (Carriers.mayMove()) {
      Carriers.runBriefly(() -> read(source, sourceOffset, target, bytes));
      return;
    }
    MemorySegment own = Scratch.ofThread();
    long state = driver.enterRelaxed(own);
    try {
      driver.read(target, source.handle().address() + sourceOffset, bytes, handle);
      awaitCopy();
    } finally {
      driver.leaveRelaxed(state, own);
    }
  }

  /** The copy is only queued, and must not outlive the call. */
  private void awaitCopy() {
    try {
      driver.synchronizeStream(handle);
    } catch (DeviceException e) {
      Undo.quietly(() -> driver.synchronizeStream(handle));
      throw e;
    }
  }

  @Override
  public boolean isCapturing() {
    if (Carriers.mayMove()) {
      return Carriers.briefly(this::isCapturing);
    }
    return driver.isCapturing(handle, Scratch.ofThread());
  }

  @Override
  public boolean keepsEventsDuringCapture() {
    return !owned || driver.keepsEventsDuringCapture();
  }

  @Override
  public void release() {
    if (owned) {
      driver.run(() -> driver.destroyStream(handle));
    }
  }
}
