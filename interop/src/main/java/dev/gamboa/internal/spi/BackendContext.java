package dev.gamboa.internal.spi;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.StreamOption;
import dev.gamboa.internal.support.Segments;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A device in one context. Safe from any thread; any call may block. */
public interface BackendContext {
  /**
   * How a runtime's memory behaves.
   *
   * @param pointers handles are addresses; otherwise memory is {@link BackendMemory.Divisible}
   * @param usesHostMemory the device's memory is the host's, so a map of it copies nothing
   * @param releasesWaitForDevice releasing memory or code may wait for all the device's streams
   */
  record Traits(boolean pointers, boolean usesHostMemory, boolean releasesWaitForDevice) {}

  Traits traits();

  /** Returns OpenMP's platform property, where the runtime has one. */
  default MemorySegment platformHandle() {
    return MemorySegment.NULL;
  }

  /** Returns OpenMP's device property; a device number is the address. */
  MemorySegment deviceHandle(ForeignRuntime runtime);

  MemorySegment contextHandle();

  /** Returns what the user's calls of a runtime need; null stands for the default runtime. */
  default CallerScope callerScope(@Nullable ForeignRuntime runtime) {
    return (status, call) -> new DeviceException(runtime, call + " failed: " + status);
  }

  /** Returns whether this context's streams can copy the memory of another. */
  default boolean reaches(BackendContext other) {
    return equals(other);
  }

  /** Returns whether copies with a context that this one reaches need no {@link #connectTo}. */
  default boolean isConnectedTo(BackendContext other) {
    return true;
  }

  /** Lets copies go straight between the two devices, if they can. It may wait for both. */
  default void connectTo(BackendContext other) {}

  /** Creates a stream that offers the handle of {@code runtime}, or null for the default. */
  BackendStream newStream(@Nullable ForeignRuntime runtime, Set<StreamOption> options);

  /** Wraps someone else's stream. Releasing the result leaves that stream working. */
  BackendStream adoptStream(ForeignRuntime runtime, MemorySegment stream);

  /** Returns the memory that no process has, or throws if the runtime does not tell. */
  long freeMemoryBytes();

  BackendMemory allocate(long byteSize);

  /** Allocates zeroed host memory that kernels can use. */
  BackendMemory allocateShared(long byteSize);

  /** Allocates zeroed memory that the driver migrates. */
  default BackendMemory allocateManaged(long byteSize) {
    return allocateShared(byteSize);
  }

  /** Allocates host memory for {@link BackendStream#upload} and {@code download}. */
  default BackendMemory allocateStaging(long byteSize) {
    return allocateShared(byteSize);
  }

  /**
   * Shares a native segment of global scope, for reading only if the segment is read-only. Memory
   * that the driver already knows is borrowed instead.
   */
  BackendMemory register(MemorySegment segment);

  /** Makes a pinned copy of a read-only segment that {@link #register} has refused. */
  default BackendMemory pinnedCopyOf(MemorySegment segment) {
    BackendMemory copy = allocateStaging(segment.byteSize());
    Undo.ifFails(
        () -> Segments.copy(segment, 0, copy.host(), 0, segment.byteSize()), copy::release);
    return new PinnedCopy(copy);
  }

  /** Wraps someone else's memory. Releasing the result does nothing. */
  BackendMemory borrow(MemorySegment handle, long byteSize);

  /** Compiles source in a language of the device. */
  Built<BackendProgram> compile(Compilation source);

  BackendProgram load(byte[] binary);

  /** Loads what {@link #compile} made, given its {@link BackendProgram#description}. */
  default BackendProgram load(byte[] binary, String description) {
    return load(binary);
  }

  /** Names the compiler and its version for the disk cache; empty if programs are not cached. */
  default String compilerIdentity() {
    return "";
  }

  /** Captures what is queued on a stream by {@code operations}; null if that cannot be. */
  default @Nullable BackendGraph buildGraph(Consumer<BackendGraph.Capture> operations) {
    return null;
  }

  /** Waits for every stream of the context, for work whose own stream is out of reach. */
  default void synchronize() {}

  /** Returns whether the owner of a foreign context can destroy it while this object holds it. */
  default boolean canBeDestroyed() {
    return false;
  }

  /** Gives up what is kept only for reuse. */
  default void trim() {}

  /** Gives up what was taken to wrap a foreign context. */
  default void release() {}
}
