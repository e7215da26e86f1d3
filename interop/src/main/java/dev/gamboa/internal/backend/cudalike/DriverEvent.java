package dev.gamboa.internal.backend.cudalike;

import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.BackendEvent;
import dev.gamboa.internal.support.Carriers;
import java.lang.foreign.MemorySegment;

/** A CUDA or HIP event. */
record DriverEvent(Driver driver, MemorySegment handle, boolean reusable) implements BackendEvent {
  @Override
  public boolean isDone() {
    if (Carriers.mayMove()) {
      return Carriers.briefly(this::isDone);
    }
    MemorySegment cell = Scratch.ofThread();
    int mode = driver.relax(cell);
    try {
      return driver.queryEvent(handle);
    } finally {
      driver.restoreMode(mode, cell);
    }
  }

  @Override
  public void await() {
    if (Carriers.mayMove()) {
      Carriers.runBriefly(this::await);
      return;
    }
    MemorySegment cell = Scratch.ofThread();
    long state = driver.enterRelaxed(cell);
    try {
      driver.synchronizeEvent(handle);
    } finally {
      driver.leaveRelaxed(state, cell);
    }
  }

  @Override
  public long nanosSince(BackendEvent start) {
    MemorySegment first = ((DriverEvent) start).handle;
    return Math.round(1e6 * driver.call(cell -> driver.elapsedMillis(first, handle, cell)));
  }

  @Override
  public void release() {
    if (!reusable || !driver.spareEvents.offer(handle)) {
      driver.run(() -> driver.destroyEvent(handle));
    }
  }
}
