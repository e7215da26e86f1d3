package dev.gamboa.internal.order;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.support.Debug;
import dev.gamboa.internal.support.Undo;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What every layer needs of one open context: its backend, its loss, its count and its timelines.
 */
public final class ContextState {
  /** The layers above, which keep memory in the context. */
  public interface Owner {
    /** Does what is due after a wait that the user asked for. */
    void afterWait();

    /** Gives the driver the idle memory of every context on the card. */
    void makeRoom();

    /** Gives back everything that is kept in a foreign context. */
    void giveBack();
  }

  public final Device device;
  public final DeviceFacts facts;
  public final BackendContext backend;
  public final BackendContext.Traits traits;
  public final Loss loss;
  public final Disposals disposals;

  /**
   * The last position of each detached timeline that can go on, by its stream's identity. Whoever
   * removes one decides what becomes of the timeline.
   */
  final Map<Object, Backlog.Point> detached = new ConcurrentHashMap<>();

  private final Owner owner;
  private volatile boolean ownerHasChores;

  /** The open objects of a foreign context; null for a primary one, which is never given back. */
  private final @Nullable AtomicInteger openObjects;

  private final Set<Timeline> timelines = ConcurrentHashMap.newKeySet();

  /** Those that may have work, so that idle ones cost nothing. */
  private final Set<Timeline> working = ConcurrentHashMap.newKeySet();

  private volatile boolean severalStreams;

  /**
   * @param foreign whether it is someone else's. It then starts with one reference, the caller's
   * @param freeing runs the frees that may wait for the whole device
   */
  public ContextState(
      Device device, BackendContext backend, boolean foreign, Executor freeing, Owner owner) {
    this.device = device;
    this.facts = (DeviceFacts) device.info();
    this.backend = backend;
    this.traits = backend.traits();
    this.loss = new Loss(facts.name());
    this.disposals = new Disposals(loss, traits.releasesWaitForDevice() ? freeing : null);
    this.owner = owner;
    this.openObjects = foreign ? new AtomicInteger(1) : null;
  }

  public boolean tryRetain() {
    return openObjects == null || openObjects.getAndUpdate(n -> n == 0 ? 0 : n + 1) > 0;
  }

  public void retain() {
    if (!tryRetain()) {
      throw new IllegalStateException(
          "This context of " + facts.name() + " was adopted, and has gone back to its owner");
    }
  }

  /** Drops a reference. After the last, nothing of ours is left in a foreign context. */
  public void release() {
    if (openObjects != null && openObjects.decrementAndGet() == 0) {
      owner.giveBack();
      // Only now, since the releases before it may need what this gives up.
      disposals.add(backend::release);
      disposals.drain(false);
    }
  }

  /** Does the waiting part of a {@link #release} that is going to be the last. */
  void giveBack() {
    owner.giveBack();
  }

  boolean hasOneReference() {
    return openObjects != null && openObjects.get() == 1;
  }

  /** Drops a reference and returns true, unless it is the last. */
  boolean releaseUnlessLast() {
    return openObjects == null || openObjects.getAndUpdate(n -> Math.max(1, n - 1)) > 1;
  }

  /** Makes an object that holds a reference, which is dropped again if making it fails. */
  public <T> T create(Supplier<T> factory) {
    loss.check();
    retain();
    return Debug.opened(Undo.onFailure(factory, this::release));
  }

  /** Calls this context's backend, off the hot paths, and records a loss that it reports. */
  public <T extends @Nullable Object> T call(Supplier<T> calls) {
    try {
      return calls.get();
    } catch (DeviceLostException e) {
      throw loss.record(e);
    }
  }

  /** Does the same for calls that need memory, which idle caches must not keep from them. */
  public <T extends @Nullable Object> T allocating(Supplier<T> calls) {
    try {
      return call(calls);
    } catch (DeviceOutOfMemoryException e) {
      makeRoom();
      return call(calls);
    }
  }

  /** Gives the driver the idle memory of every context on the card, waiting for work on it. */
  public void makeRoom() {
    owner.makeRoom();
  }

  public void run(Runnable calls) {
    try {
      calls.run();
    } catch (DeviceLostException e) {
      throw loss.record(e);
    }
  }

  /** Does what is due after a wait that the user asked for. */
  public void afterWait() {
    if (ownerHasChores) {
      doChores();
    } else {
      disposals.sweep(false);
    }
  }

  /** Has every later wait call the owner, which until now has had nothing to do then. */
  public void noteChores() {
    if (!ownerHasChores) {
      ownerHasChores = true;
    }
  }

  private void doChores() {
    try {
      owner.afterWait();
    } finally {
      disposals.sweep(false);
    }
  }

  synchronized void add(Timeline timeline) {
    timelines.add(timeline);
    severalStreams = timelines.size() > 1;
  }

  synchronized void remove(Timeline timeline) {
    timelines.remove(timeline);
    severalStreams = timelines.size() > 1;
  }

  public boolean hasSeveralStreams() {
    return severalStreams;
  }

  /** Returns whether a stream is known to be in a capture, which a wait for the device spoils. */
  public boolean isCapturing() {
    return timelines.stream().anyMatch(Timeline::isCapturing);
  }

  void noteWork(Timeline timeline) {
    timeline.listed = true;
    working.add(timeline);
  }

  void forgetWork(Timeline timeline) {
    working.remove(timeline);
    timeline.listed = false;
  }

  /** Returns whether all the library's work seems to be complete. Native code's is not known. */
  public boolean isIdle() {
    for (Timeline timeline : working) {
      if (timeline.hasPendingWork()) {
        return false;
      }
      forgetWork(timeline);
    }
    return true;
  }

  public void checkOwns(String what, ContextState other) {
    if (other != this) {
      throw new IllegalArgumentException(
          "The " + what + " is of " + other.device + ", and cannot be used on " + device);
    }
  }

  /** Refuses a size that is negative, or that no single buffer can have. */
  public void checkAllocation(long byteSize, long limit) {
    if (byteSize < 0) {
      throw new IllegalArgumentException("A size cannot be negative: " + byteSize);
    }
    if (byteSize > limit) {
      throw new DeviceOutOfMemoryException(
          runtime(),
          "%s bytes is more than one buffer of %s can hold: %s (maxAllocationBytes)"
              .formatted(byteSize, device, limit));
    }
  }

  /** Returns the default runtime, for exceptions; the host has none. */
  public @Nullable ForeignRuntime runtime() {
    return device.isHost() ? null : device.runtimes().getFirst();
  }
}
