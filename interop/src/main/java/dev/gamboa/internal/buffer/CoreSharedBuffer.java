package dev.gamboa.internal.buffer;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.Operand;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.support.Daemons;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link SharedBuffer}: allocated, registered, or a slice of either. */
public sealed class CoreSharedBuffer extends CoreBuffer implements SharedBuffer
    permits TypedSharedBuffer {
  private final SharedMemory shared;
  private final MemorySegment segment;

  /** Scopes the segment of an allocated buffer. */
  private final @Nullable Arena arena;

  /** Closes a registered buffer. */
  private final @Nullable WaitingClose unregistering;

  /** Read-only memory needs none, since both sides may read at once. */
  private final @Nullable Handover handover;

  /** The users of a buffer in the caller's arena, between its own close and the arena's. */
  private Timeline @Nullable [] lastUsers;

  /** It is what the caller has of a buffer in the caller's arena. */
  private final boolean closesOwner;

  private @Nullable HostSide hostSide;
  private volatile boolean exported;

  /** The buffer as an operand that the host keeps. */
  public static final class HostSide extends Operand {
    private final CoreSharedBuffer buffer;

    private HostSide(CoreSharedBuffer buffer) {
      this.buffer = buffer;
    }

    public CoreBuffer buffer() {
      return buffer;
    }

    @Override
    public void prepareFor(Timeline timeline) {
      buffer.prepareFor(timeline);
    }

    @Override
    public void use(Timeline timeline, long position) {
      buffer.checkOpen();
      ((CoreSharedBuffer) buffer.owner).checkAlive();
    }
  }

  /**
   * @param arena the buffer's own, or null for registered memory
   */
  CoreSharedBuffer(
      SharedMemory shared, BackendMemory memory, MemorySegment segment, @Nullable Arena arena) {
    this(shared, memory, segment, arena, arena == null ? new WaitingClose() : null);
  }

  /** The segment is of global scope, so that nothing here keeps an automatic arena alive. */
  static CoreSharedBuffer inCallersArena(
      SharedMemory shared, BackendMemory memory, MemorySegment segment) {
    return new CoreSharedBuffer(shared, memory, segment, null, null);
  }

  private CoreSharedBuffer(
      SharedMemory shared,
      BackendMemory memory,
      MemorySegment segment,
      @Nullable Arena arena,
      @Nullable WaitingClose unregistering) {
    super(shared.pools, memory, 0, segment.byteSize(), null, shared.pools.otherUses);
    this.shared = shared;
    this.segment = segment;
    this.arena = arena;
    this.unregistering = unregistering;
    this.closesOwner = false;
    this.handover =
        memory instanceof BackendMemory.Mapped mapped && !segment.isReadOnly()
            ? new Handover(context(), shared.lent, mapped)
            : null;
  }

  CoreSharedBuffer(CoreSharedBuffer parent, long offset, long length, MemorySegment whole) {
    this(
        parent,
        Objects.checkFromIndexSize(offset, length, parent.size),
        whole.asSlice(offset, length),
        true,
        false);
  }

  private CoreSharedBuffer(
      CoreSharedBuffer parent,
      long offset,
      MemorySegment segment,
      boolean ordered,
      boolean closesOwner) {
    super(parent, offset, segment.byteSize(), ordered);
    this.closesOwner = closesOwner;
    this.shared = parent.shared;
    this.segment = segment;
    this.arena = null;
    this.unregistering = null;
    this.handover = null;
  }

  /** Returns the caller's view of a buffer in the caller's arena. */
  CoreSharedBuffer scopedAs(MemorySegment scoped) {
    return new CoreSharedBuffer(this, 0, scoped, true, true);
  }

  /** Returns whether the host has memory that the device could use only after a handover. */
  public boolean awaitsHandover() {
    Handover turns = ((CoreSharedBuffer) owner).handover;
    return turns != null && turns.isWithHost();
  }

  public HostSide hostSide() {
    HostSide side = hostSide != null ? hostSide : new HostSide(this);
    hostSide = side;
    return side;
  }

  private void checkAlive() {
    if (!segment.scope().isAlive()) {
      throw new IllegalStateException(
          unregistering != null
              ? "The arena of a registered buffer was closed before it"
              : "The buffer is closed");
    }
  }

  void passToDevice(Timeline timeline, long position) {
    checkAlive();
    if (handover != null && timeline.context == context()) {
      handover.passTo(timeline, position);
    }
  }

  /** Where the two sides take turns, the host's needs all the work on the allocation to be over. */
  void returnToHost() {
    if (handover != null && !handover.isWithHost()) {
      seeUsersFinish();
      context().afterWait();
    }
  }

  void announceNativeUse() {
    if (handover != null) {
      handover.announce();
    }
  }

  @Override
  void exported() {
    exported = true;
  }

  @Override
  public void hold() {
    checkAlive();
    super.hold();
    if (handover != null) {
      handover.beginCall();
    }
  }

  @Override
  public void letGo() {
    try {
      if (handover != null) {
        handover.endCall(!isClosed());
      }
    } finally {
      super.letGo();
    }
  }

  @Override
  public MemorySegment segment() {
    return segment;
  }

  @Override
  public boolean isZeroCopy() {
    return memory.isZeroCopy();
  }

  @Override
  public boolean isReadOnly() {
    return segment.isReadOnly();
  }

  @Override
  public CoreSharedBuffer slice(long offset, long length) {
    return new CoreSharedBuffer(this, offset, length, segment);
  }

  @Override
  public CoreSharedBuffer asReadOnly() {
    return new CoreSharedBuffer(this, 0, size, segment.asReadOnly());
  }

  @Override
  public CoreSharedBuffer unordered() {
    return new CoreSharedBuffer(this, 0, segment, false, false);
  }

  @Override
  public void close() {
    if (arena != null) {
      free(arena);
    } else if (unregistering != null) {
      refuseIfCaptured("unregister memory that it uses");
      unregistering.close(this, this::unregister);
    } else if (closesOwner) {
      var _ = ((CoreSharedBuffer) owner).closeInArena();
    }
  }

  /** The segment stays accessible, so the memory cannot be reused before the arena closes. */
  private synchronized Timeline[] closeInArena() {
    if (lastUsers == null) {
      lastUsers = requireNonNull(markClosed());
    }
    return lastUsers;
  }

  void closeWithArena() {
    Timeline[] users = closeInArena();
    whenNotHeld(() -> release(users));
  }

  private void free(Arena scope) {
    Timeline[] users;
    synchronized (this) {
      if (isClosed()) {
        return;
      }
      scope.close();
      users = requireNonNull(markClosed());
    }
    whenNotHeld(() -> release(users));
  }

  private void release(Timeline[] users) {
    Backlog after = Backlog.behind(users);
    boolean onDevice = handover != null && handover.close(false);
    shared.forgetAllocated(segment);
    if (exported && context().traits.pointers()) {
      pools.quarantine.add(size, () -> context().disposals.addFree(after, memory::release));
    } else if (arena != null || exported || hasParts()) {
      context().disposals.dispose(after, this::releaseMemory);
    } else {
      pools.pinned.giveBack(memory, after, onDevice);
    }
    context().release();
  }

  private void releaseMemory() {
    releaseParts();
    memory.release();
  }

  private void unregister() {
    try {
      if (handover != null) {
        // Mapping would write to the caller's memory, which a mistaken caller has already freed.
        var _ = handover.close(segment.scope().isAlive());
      }
      context().run(() -> Daemons.runWaiting(memory::release));
    } catch (DeviceLostException e) {
      // The registration went with the context.
    }
    shared.ranges.forget(segment);
  }
}
