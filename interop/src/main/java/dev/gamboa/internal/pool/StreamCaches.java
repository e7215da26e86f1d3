package dev.gamboa.internal.pool;

import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.pool.StreamCache.Amount;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The caches of one context's streams. Only those that have changed are counted again. */
final class StreamCaches {
  private final Queue<StreamCache> changed = new ConcurrentLinkedQueue<>();
  private final Set<StreamCache> stocked = new HashSet<>();
  private Amount total = Amount.NONE;

  StreamCache open(Timeline timeline) {
    return new StreamCache(timeline, changed);
  }

  synchronized Amount total() {
    for (StreamCache cache; (cache = changed.poll()) != null; ) {
      Amount now = cache.recount();
      total = total.plus(now, 1).plus(cache.counted, -1);
      cache.counted = now;
      var _ = now.blocks() > 0 ? stocked.add(cache) : stocked.remove(cache);
    }
    return total;
  }

  /** Returns those that have a block. */
  synchronized List<StreamCache> stocked() {
    var _ = total();
    return List.copyOf(stocked);
  }
}
