package dev.gamboa.internal.order.uses;

import dev.gamboa.internal.order.uses.Footprint.Touch;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one stream's operations touch. Every method needs that stream's lock.
 *
 * <p>An operation on memory that is private to the stream is only remembered as the latest. It goes
 * into the memory's {@link Uses} if it is still unfinished when something else comes along. An
 * operation on any other memory is checked and entered in one step, under a lock for all streams.
 */
@SuppressWarnings("ReferenceEquality") // A stream is equal only to itself.
public final class Trail {
  /** The position of work that native code is about to queue, until someone has to follow it. */
  public static final long UNTOLD = Long.MAX_VALUE - 1;

  private static final long[] NEVER = {0};
  private static final int FOLLOWED_BEFORE_PRUNING = 16;

  /** The transfers on memory that is not private, and the lock of all such memory's uses. */
  private static final List<Transfer> TRANSFERS = new ArrayList<>();

  /** Counts the changes under that lock, so that a check need not be made twice. */
  private static long changes;

  final Progress stream;

  private final Footprint[] footprints = {new Footprint(), new Footprint()};
  private final List<Conflict> found = new ArrayList<>();
  private final List<Transfer> transfers = new ArrayList<>();

  /** The last position of each other stream that this one has been ordered after. */
  private final IdentityHashMap<Progress, long[]> followed = new IdentityHashMap<>();

  private int latest;
  private long latestPosition;
  private boolean entered = true;
  private boolean mayHaveMapped;
  private long runs;
  private long checkedAt;

  public Trail(Progress stream) {
    this.stream = stream;
  }

  /** Returns an empty footprint, for the next operation to fill in. */
  public Footprint next() {
    return footprints[latest ^ 1].cleared();
  }

  /** Returns whether the latest operation touches anything. */
  public boolean touchesMemory() {
    return footprints[latest].size() > 0;
  }

  /** Returns whether the latest operation can be queued again with only {@link #repeat}. */
  public boolean isRepeatable() {
    return !entered && !footprints[latest].partial;
  }

  public void repeat(long position) {
    latestPosition = position;
  }

  /**
   * Moves on from the latest operation to the {@link #next}. Returns the position of the latest if
   * another stream could have to wait for it and not for the next, or else 0.
   */
  public long leaveLatest() {
    if (stream.hasReached(latestPosition) || footprints[latest ^ 1].covers(footprints[latest])) {
      return 0;
    }
    enterLatest();
    return latestPosition == UNTOLD ? 0 : latestPosition;
  }

  private void enterLatest() {
    Footprint footprint = footprints[latest];
    for (int i = 0; !entered && i < footprint.size(); i++) {
      footprint.get(i).uses.add(stream, footprint.get(i), latestPosition);
    }
    entered = true;
  }

  /**
   * Makes the next operation the latest, unless it has conflicts, which are then returned. The list
   * is good until the next call.
   *
   * @param checks false for work that is with the driver already
   * @param followedAll whether the conflicts that this has just returned have been removed
   */
  public @Nullable List<Conflict> admit(long position, boolean checks, boolean followedAll) {
    Footprint next = footprints[latest ^ 1];
    boolean alone = isAlone(next) && position != UNTOLD;
    if (!alone) {
      synchronized (TRANSFERS) {
        if (checks && !(followedAll && checkedAt == changes) && findConflicts(next)) {
          checkedAt = changes;
          return found;
        }
        changes++;
        for (int i = 0; i < next.size(); i++) {
          Touch touch = next.get(i);
          if (checks && touch.writes) {
            touch.uses.supersede(stream, touch);
          }
          touch.uses.add(stream, touch, position);
        }
      }
    }
    latest ^= 1;
    latestPosition = position;
    entered = !alone;
    return null;
  }

  private boolean isAlone(Footprint footprint) {
    if (mayHaveMapped) {
      mayHaveMapped = isTransferring();
    }
    return footprint.size() == 0 || (!mayHaveMapped && footprint.isPrivateTo(stream));
  }

  /** Returns the conflicts of an operation, or null, and takes no note of it. */
  public @Nullable List<Conflict> check(Footprint footprint) {
    if (isAlone(footprint)) {
      return null;
    }
    synchronized (TRANSFERS) {
      return findConflicts(footprint) ? List.copyOf(found) : null;
    }
  }

  private boolean findConflicts(Footprint footprint) {
    found.clear();
    for (int i = TRANSFERS.size() - 1; i >= 0; i--) {
      if (TRANSFERS.get(i).run == 0) {
        TRANSFERS.remove(i);
      }
    }
    for (int i = 0; i < footprint.size(); i++) {
      Touch touch = footprint.get(i);
      Uses uses = touch.uses;
      Progress home = uses.home;
      Thread claimant = uses.claimant;
      if (home != null && home != stream) {
        found.add(new Conflict.Private(uses, home));
      } else if (claimant != null
          && !claimant.equals(Thread.currentThread())
          && !Transfer.IN_CALL.isBound()) {
        found.add(new Conflict.Claimed(uses));
      } else {
        uses.findEarlier(this, touch, found);
        findCopying(home == null ? TRANSFERS : transfers, touch, footprint.exclusive);
      }
    }
    return !found.isEmpty();
  }

  /** The stream's own order covers its transfers, but for the time that memory is mapped. */
  private void findCopying(List<Transfer> candidates, Touch touch, boolean exclusive) {
    for (int i = 0; i < candidates.size(); i++) {
      Transfer transfer = candidates.get(i);
      long run = transfer.run;
      if (run != 0
          && !Thread.currentThread().equals(transfer.caller)
          && (transfer.stream != stream || transfer.footprint.exclusive || exclusive)
          && transfer.footprint.clashesWith(touch)) {
        found.add(new Conflict.Copying(touch.uses, transfer, run));
      }
    }
  }

  /** Returns a transfer that is not running, for {@link #begin}. */
  public Transfer idleTransfer() {
    for (int i = 0; i < transfers.size(); i++) {
      if (transfers.get(i).run == 0) {
        return transfers.get(i);
      }
    }
    transfers.add(new Transfer(stream));
    return transfers.getLast();
  }

  /** Starts a transfer with the {@link #next} footprint, unless it has conflicts. */
  public @Nullable List<Conflict> begin(Transfer transfer) {
    Footprint next = footprints[latest ^ 1];
    if (!next.exclusive && isAlone(next) && !transfer.listed) {
      start(transfer, next);
      return null;
    }
    synchronized (TRANSFERS) {
      if (findConflicts(next)) {
        return List.copyOf(found);
      }
      changes++;
      transfer.listed = !next.isPrivateTo(stream);
      mayHaveMapped |= next.exclusive;
      if (transfer.listed) {
        TRANSFERS.add(transfer);
      }
      start(transfer, next);
      return null;
    }
  }

  private void start(Transfer transfer, Footprint next) {
    Footprint own = transfer.footprint.cleared();
    for (int i = 0; i < next.size(); i++) {
      Touch touch = next.get(i);
      own.add(touch.uses, touch.start, touch.end - touch.start, touch.writes);
    }
    own.exclusive = next.exclusive;
    transfer.start(++runs);
  }

  public boolean isTransferring() {
    for (int i = 0; i < transfers.size(); i++) {
      if (transfers.get(i).run != 0) {
        return true;
      }
    }
    return false;
  }

  /** Ends the time that some memory is private to this stream. */
  public void share(Uses uses) {
    synchronized (TRANSFERS) {
      changes++;
      enterLatest();
      for (Transfer transfer : transfers) {
        if (transfer.run != 0 && !transfer.listed) {
          transfer.listed = TRANSFERS.add(transfer);
        }
      }
      uses.home = null;
    }
  }

  /** Notes that the work up to a position has touched some memory that is not private. */
  public void enter(Footprint footprint, long position) {
    synchronized (TRANSFERS) {
      changes++;
      for (int i = 0; i < footprint.size(); i++) {
        footprint.get(i).uses.add(stream, footprint.get(i), position);
      }
    }
  }

  /** Gives a position to this stream's {@link #UNTOLD} work on some memory that is not private. */
  public void tell(Conflict.Untold work, long position) {
    synchronized (TRANSFERS) {
      work.uses().tell(work, position);
    }
  }

  /** Notes that later work here runs after a position of another stream. */
  public void follow(Progress other, long position) {
    if (followed.size() >= FOLLOWED_BEFORE_PRUNING && !followed.containsKey(other)) {
      followed.entrySet().removeIf(entry -> entry.getKey().hasReached(entry.getValue()[0]));
    }
    long[] known = followed.computeIfAbsent(other, _ -> new long[1]);
    known[0] = Math.max(known[0], position);
  }

  /** Returns whether later work here runs after a position of another stream. */
  public boolean isBehind(Progress other, long position) {
    return other.hasReached(position) || followed.getOrDefault(other, NEVER)[0] >= position;
  }
}
