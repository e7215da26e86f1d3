package dev.gamboa.internal.buffer;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.Ordering;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.pool.ContextPools;
import dev.gamboa.internal.spi.BackendMemory;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Someone else's memory, for as long as one stream is open. It holds nothing. */
public final class ViewBuffer extends CoreBuffer {
  /** What one stream has to see to when its views end. Most leave nothing. */
  public static final class Views {
    private final Timeline home;
    private final Set<Timeline> guests = ConcurrentHashMap.newKeySet();
    private final Set<ViewBuffer> divided = ConcurrentHashMap.newKeySet();
    private volatile boolean ended;

    public Views(Timeline home) {
      this.home = home;
    }

    public ViewBuffer create(ContextPools pools, MemorySegment handle, long size) {
      return new ViewBuffer(this, pools, BorrowedBuffer.wrap(pools.context, handle, size), size);
    }

    /** Puts the stream behind other streams' work on its views, since its owner may free them. */
    public void end() {
      ended = true;
      for (Timeline guest : Set.copyOf(guests)) {
        try {
          Waits.follow(home, guest, guest.mark());
        } catch (DeviceLostException e) {
          // Nothing runs there any more, and the close has to go on.
        }
        guests.remove(guest);
      }
      divided.forEach(view -> view.disposeParts(Backlog.behind(new Timeline[] {home})));
    }
  }

  private final Views views;

  private ViewBuffer(Views views, ContextPools pools, BackendMemory memory, long size) {
    super(pools, memory, 0, size, views.home, pools.lendTo(views.home, memory));
    this.views = views;
  }

  @Override
  Backlog earlierWork() {
    return Backlog.of(views.home, views.home.mark());
  }

  @Override
  protected void beforeFirstUse(Timeline timeline) {
    // The owner's work on it may still be running on its own stream.
    Ordering.follow(timeline, views.home, views.home.mark());
    views.guests.removeIf(Timeline::isFinished);
    views.guests.add(timeline);
  }

  @Override
  void beforeFirstPart() {
    views.divided.add(this);
  }

  @Override
  public boolean isClosed() {
    return views.ended;
  }

  @Override
  public void close() {}
}
